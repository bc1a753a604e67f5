// A given number of reads per thread, in a kernel that is timed whole.
#pragma once

#include <cstdint>

#include <readpath/loops/reuse_job.hpp>
#include <readpath/paths/shared.cuh>

namespace readpath {

/// Shared memory that the block's first thread fills from another path, entry by entry.
template <class Source>
struct StagedByOneThread {
  using T = typename Source::value_type;

  Source source;
  int entries;

  __device__ auto open() const {
    T* staged = reinterpret_cast<T*>(detail::dynamic_shared_chunks());
    const auto table = source.open();
    if (threadIdx.x == 0) {
      for (int i = 0; i < entries; ++i) staged[i] = table[i];
    }
    __syncthreads();
    return make_view<Path::shared>(Shared::Reader<T>{staged});
  }
};

template <class Pattern, class Argument>
__global__ void __launch_bounds__(kReuseBlock, kReuseBlocksPerSm)
    reuse_loop(const ReuseJob job, const __grid_constant__ Argument argument) {
  const auto table = argument.open();
  const std::uint32_t thread = blockIdx.x * kReuseBlock + threadIdx.x;
  const Lane lane{thread % job.plan.threads, 0};
  std::uint32_t checksum = 0;

  // The loop is flat on purpose: out of an inner loop, the compiler would hoist the loads.
  decltype(table.locate(0U)) locations[kBatch];
#pragma unroll 1
  for (std::uint32_t step = 0; step != job.reads / kBatch; ++step) {
    if (step % kReuseHold == 0) {
      const IndexBatch indices = Pattern::batch(job.plan, lane, step / kReuseHold);
#pragma unroll
      for (int i = 0; i < kBatch; ++i) locations[i] = table.locate(indices.at[i]);
    }
    std::uint32_t sum = 0;
#pragma unroll
    for (int i = 0; i < kBatch; ++i) sum += table.warp_read_at(locations[i]);
    checksum = with_batch(checksum, sum);
  }

  if (const std::uint32_t left = job.reads % kBatch; left != 0) {
    const IndexBatch indices = Pattern::batch(job.plan, lane, job.plan.batches - 1);
    std::uint32_t words[kBatch - 1];  // all are asked for before any is awaited
#pragma unroll
    for (int i = 0; i < kBatch - 1; ++i) words[i] = i < left ? table.warp_read(indices.at[i]) : 0;
    std::uint32_t sum = 0;
#pragma unroll
    for (const std::uint32_t word : words) sum += word;
    checksum = with_batch(checksum, sum);
  }
  job.checksums[thread] = checksum;
}

}  // namespace readpath
