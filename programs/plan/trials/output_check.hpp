// Whether a variant's output counts as the original's.
#pragma once

#include "programs/plan/record.hpp"
#include "programs/replay/replayer.hpp"

namespace readpath::programs {

/// For floating-point atomic sums, whose order differs from run to run.
double tolerance_of(const Baseline& baseline);

/// All else must be equal, in each buffer in which the original is equal to itself.
Standing standing_of(const Checked& checked, const Baseline& baseline);

/// One for each buffer in which the original differs from itself.
std::vector<Warning> varying_buffers(const Subject& subject, const Baseline& baseline);

}  // namespace readpath::programs
