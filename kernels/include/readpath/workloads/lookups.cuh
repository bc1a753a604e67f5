// A plain loop of table reads, for comparing ways of declaring one and the same table.
#pragma once

#include <cstdint>

#include <cuda_runtime.h>

#include <readpath/loops/index_plan.hpp>
#include <readpath/workloads/array_reader.cuh>

namespace readpath {

inline constexpr int kLookupsPerRound = 8;

struct LookupJob {
  std::uint32_t entries = 0;
  std::uint32_t rounds = 0;
  std::uint32_t threads_in_step = 0;  // this many neighbours read the same addresses
  std::uint32_t* sums = nullptr;      // one per thread
};

/// `read(i)` gives entry i. The CPU reference calls this too.
template <class Read>
__host__ __device__ std::uint32_t sum_of_lookups(const LookupJob& job, std::uint32_t thread,
                                                 Read read) {
  constexpr int kApart = 2;  // so that no two loads merge
  std::uint32_t key = scramble(thread / job.threads_in_step + 1);
  std::uint32_t sum = thread;
  for (std::uint32_t round = 0; round < job.rounds; ++round) {
    const int base = static_cast<int>(scale_to(key, job.entries - kApart * (kLookupsPerRound - 1)));
    for (int i = 0; i < kLookupsPerRound; ++i) sum = sum * 3 + read(base + kApart * i);
    key = key * 0x9e3779b1U + 1;
  }
  return sum;
}

template <class Read>
__device__ void store_lookups(const LookupJob& job, Read read) {
  job.sums[blockIdx.x * blockDim.x + threadIdx.x] = sum_of_lookups(job, threadIdx.x, read);
}

template <class Argument>
__global__ void look_up(const LookupJob job, const __grid_constant__ Argument argument) {
  const auto table = argument.open();
  store_lookups(job, [&](int index) { return table[index]; });
}

}  // namespace readpath
