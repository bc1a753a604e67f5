// The kernels' verdicts together, and the patch that they make.
#pragma once

#include "programs/plan/trials/kernel_trial.hpp"

namespace readpath::programs {

/// Gives a verdict or an obstacle to each candidate that has variants, and fills the record's
/// savings, changes and diff.
void reach_verdicts(std::vector<Candidate>& candidates, Source& source, const TrialSetting& setting,
                    Record& record);

}  // namespace readpath::programs
