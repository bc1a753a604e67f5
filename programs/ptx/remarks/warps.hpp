// Finds the warp's number, such as threadIdx.x / 32, in code that does not state its block's shape.
#pragma once

#include "programs/ptx/tables/uses.hpp"

namespace readpath::ptx {

/// What Lanes::differ would be if blockDim.x were known to be a multiple of 32.
std::vector<bool> differences_in_whole_warps(const Module& module, const Flow& flow);

}  // namespace readpath::ptx
