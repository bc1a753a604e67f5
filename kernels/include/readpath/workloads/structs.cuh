// Each item is put through a run of settings from a list, starting where the item says.
#pragma once

#include <cmath>
#include <cstdint>

#include <cuda_runtime.h>

#include <readpath/workloads/array_reader.cuh>

namespace readpath {

struct Setting {
  float scale;
  float bias;
  std::int32_t offset;
  std::uint32_t key;
  std::uint16_t mask;
  std::uint8_t shift;
  bool subtracts;
};

struct alignas(8) Item {
  std::uint32_t bits;
  std::int32_t start;
};

inline constexpr int kSettingsPerItem = 32;

/// `read(i)` gives setting i of a list of `length`. The CPU reference calls this too.
template <class Read>
__host__ __device__ float configured(Item item, int length, Read read) {
  float sum = 0;
  int index = item.start;
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
  for (int step = 0; step < kSettingsPerItem; ++step) {
    const Setting setting = read(index);
    item.bits = (item.bits ^ setting.key) + static_cast<std::uint32_t>(setting.offset);
    const auto field = static_cast<float>(item.bits >> setting.shift & setting.mask);
    const float term = fmaf(field, setting.scale, setting.bias);
    sum += setting.subtracts ? -term : term;
    index = index + 1 == length ? 0 : index + 1;
  }
  return sum;
}

/// The list is the `length` entries of the table from `first`. The grid covers the items exactly.
template <class Argument>
__global__ void configure(const Item* items, int first, int length, float* out,
                          const __grid_constant__ Argument argument) {
  const auto table = argument.open();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = configured(items[i], length, [&](int index) { return table.warp_read(first + index); });
}

}  // namespace readpath
