// The moves of all a module's kernels share its 64 KiB of constant memory.
#pragma once

#include "programs/plan/candidate.hpp"

namespace readpath::programs {

/// Gives the room to the kernels that come first. Returns false if a chosen variant found none, and
/// has been given a doubt.
bool fit_constant_memory(const std::vector<Candidate*>& candidates);

}  // namespace readpath::programs
