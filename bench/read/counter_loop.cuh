// A table read at the counter of a plain loop, as a filter reads its taps.
#pragma once

#include <readpath/loops/block_clock.cuh>

#include "counter_job.hpp"

namespace readpath {

// Nothing in the loop steers the compiler: it unrolls, merges and chooses loads as in anyone's
// kernel. `input()` gives what each entry is multiplied by.
template <class View, class Input>
__device__ void sum_at_counter(const CounterJob& job, const View& table, Input input) {
  float sum = 0;
  if (job.spans != nullptr) start_block_clock(job.spans);
#pragma unroll 1
  for (std::uint32_t round = 0; round != job.rounds; ++round) {
    for (int k = 0; k < job.entries; ++k) sum = fmaf(table.warp_read(k), input(), sum);
  }
  job.sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
  if (job.spans != nullptr) stop_block_clock(job.spans);
}

template <class Argument>
__global__ void __launch_bounds__(1024)
    counter_loop(const CounterJob job, const __grid_constant__ Argument argument) {
  sum_at_counter(job, argument.open(), [x = counter_input(threadIdx.x)] { return x; });
}

/// Also reads a sample for each entry, which takes the load unit as any other load would.
template <class Argument>
__global__ void __launch_bounds__(1024)
    filter_loop(const CounterJob job, const __grid_constant__ Argument argument) {
  __shared__ float samples[kCounterLanes];
  if (threadIdx.x < kCounterLanes) samples[threadIdx.x] = counter_input(threadIdx.x);
  __syncthreads();
  const volatile float* own = samples + threadIdx.x % kCounterLanes;
  sum_at_counter(job, argument.open(), [own] { return *own; });
}

}  // namespace readpath
