// The least work that shows which contents a launch saw. It is the same for every table size.
#pragma once

#include <readpath/loops/update_job.hpp>

namespace readpath {

template <class Argument>
__global__ void __launch_bounds__(kUpdateBlock)
    update_probe(const UpdateJob job, const __grid_constant__ Argument argument) {
  const auto table = argument.open();
  std::uint32_t& hash = job.hashes[threadIdx.x];
  hash = next_hash(hash, table[probed_entry(job.entries, threadIdx.x / kWarpSize)]);
}

}  // namespace readpath
