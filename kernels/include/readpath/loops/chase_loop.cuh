// The latency loop: one warp repeats index = table[index].
#pragma once

#include <cstdint>

#include <readpath/loops/chase_job.hpp>
#include <readpath/loops/pinned.cuh>

namespace readpath {

// One warp would take seconds to walk a large ring. The block leaves the caches as that walk would.
template <class View>
__device__ std::uint32_t warm_ring(const View& table, const ChaseJob& job) {
  auto node = static_cast<std::uint32_t>(std::uint64_t{threadIdx.x} * job.hop % job.nodes);
  const auto leap = static_cast<std::uint32_t>(std::uint64_t{kChaseBlock} * job.hop % job.nodes);
  const std::uint32_t last = (job.nodes - job.hop) % job.nodes;
  std::uint32_t sum = 0;
#pragma unroll 4
  for (std::uint32_t first = 0; first < job.warm_nodes; first += kChaseBlock) {
    const bool in_ring = first + threadIdx.x < job.warm_nodes;
    // Idle lanes read the last node again, which leaves the order of the cache as it is.
    const std::uint32_t next = table.warp_read((in_ring ? node : last) * job.node_entries);
    sum += in_ring ? next : 0;
    node += leap;
    node = min(node, node - job.nodes);
  }
  return sum;
}

template <class View>
__device__ std::uint32_t chase(const View& table, std::uint32_t index, std::uint32_t steps) {
#pragma unroll 1
  for (std::uint32_t left = steps; left != 0; left -= kChaseUnroll) {
#pragma unroll
    for (int i = 0; i < kChaseUnroll; ++i) index = table.warp_read(index);
  }
  return index;
}

template <class Pattern, class Argument>
__global__ void __launch_bounds__(kChaseBlock, 1)
    chase_loop(const ChaseJob job, const __grid_constant__ Argument argument) {
  const auto table = argument.open();
  const std::uint64_t warm_sum = warm_ring(table, job);
  std::uint64_t* checksum = job.checksums + threadIdx.x;
  *checksum = warm_sum << 32;
  __syncthreads();
  if (threadIdx.x >= kWarpSize) return;

  // Both passes run the same instructions, so the timed one finds them in the instruction cache.
  std::uint32_t index = threadIdx.x % job.distinct;
  std::uint32_t steps = job.warm_steps;
  const std::uint32_t timed_steps = pinned(job.steps);
  std::int64_t start = 0;
  std::int64_t stop = 0;
#pragma unroll 1
  for (int pass = 0; pass < 2; ++pass, steps = timed_steps) {
    start = clock64();
    index = chase(table, index, steps);
    *static_cast<volatile std::uint64_t*>(checksum) = warm_sum << 32 | index;  // awaits the load
    stop = clock64();
  }
  if (threadIdx.x == 0) *job.span = {start, stop, 0};
}

}  // namespace readpath
