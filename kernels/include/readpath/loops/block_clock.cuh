// In-kernel timing, which leaves out the launch and the staging of the table.
#pragma once

#include <readpath/loops/block_span.hpp>

namespace readpath {

/// Both calls wait for the whole block.
__device__ inline void start_block_clock(BlockSpan* spans) {
  __syncthreads();
  if (threadIdx.x == 0) spans[blockIdx.x].start = clock64();
  __syncthreads();
}

__device__ inline void stop_block_clock(BlockSpan* spans) {
  __syncthreads();
  if (threadIdx.x != 0) return;
  spans[blockIdx.x].stop = clock64();
  unsigned sm = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  spans[blockIdx.x].sm = sm;
}

}  // namespace readpath
