// One kernel's verdict, from its own variants and their doubts.
#pragma once

#include <functional>

#include "programs/plan/record.hpp"

namespace readpath::programs {

/// Why the times that it has allow no verdict, if they do not.
Obstacle obstacle_to_verdict(const KernelRecord& kernel);

/// The variants that are clearly faster than the program's code, in doubt or not.
std::vector<std::size_t> winners_of(const KernelRecord& kernel);

/// Sets `verdict`, `moved` and `faster`. A move that `is_patched` comes before one in words
/// that gains little more.
void rank(KernelRecord& kernel, const std::function<bool(std::size_t variant)>& is_patched);

}  // namespace readpath::programs
