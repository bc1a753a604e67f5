// A copy cannot be left out without changing the output, but one more can be added, and timed.
#pragma once

#include "programs/ptx/tables/tables.hpp"

namespace readpath::ptx {

/// The kernel alone, in which each function that makes one of these objects first fills as much
/// local memory again. Nothing reads that.
std::string with_ballast(const Module& module, const Kernel& kernel,
                         const std::vector<LocalObject>& objects);

}  // namespace readpath::ptx
