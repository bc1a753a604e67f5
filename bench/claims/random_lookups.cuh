// Reads at random indices, for the cases whose tables are large.
#pragma once

#include <cstdint>

#include <cuda_runtime.h>

#include <readpath/loops/index_plan.hpp>

namespace readpath {

/// `read(i)` gives entry i. No read waits for another. The CPU references call this too.
template <class Read>
__host__ __device__ std::uint32_t sum_at_random(std::uint32_t seed, int reads,
                                                std::uint32_t entries, Read read) {
  std::uint32_t key = scramble(seed + 1);
  std::uint32_t sum = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
  for (int i = 0; i < reads; ++i) {
    sum = sum * 3 + read(scale_to(key, entries));
    key = key * 0x9e3779b1U + 1;
  }
  return sum;
}

struct LdgReader {
  const std::uint32_t* table;

  __device__ std::uint32_t operator()(std::uint32_t index) const { return __ldg(table + index); }
};

}  // namespace readpath
