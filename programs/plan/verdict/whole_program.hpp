// The kernels' verdicts together, and the patch that they make.
#pragma once

#include "programs/plan/candidate.hpp"

namespace readpath::programs {

/// Gives a verdict or an obstacle to each candidate that has variants, and fills the record's
/// savings, changes and diff.
void reach_verdicts(std::vector<Candidate>& candidates, Source& source, Record& record);

}  // namespace readpath::programs
