// Ten kernels, each of which evaluates a long polynomial that it keeps in records of its own type.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <cuda_runtime.h>

#include <readpath/workloads/array_reader.cuh>

namespace readpath {

inline constexpr int kAlternatives = 10;
inline constexpr int kAlternativeBytes = 8000;

/// Five lengths, with two types of last field.
template <int Kind>
struct alignas(16) Record {
  static constexpr int kChunks = Kind % 5 < 3 ? 1 << Kind % 5 : 5 * (Kind % 5 - 2);  // of 16 bytes
  static constexpr int kCount = kAlternativeBytes / 16 / kChunks;
  static constexpr int kWeights = 4 * kChunks - 1;

  float weights[kWeights];
  std::conditional_t<(Kind < 5), std::int32_t, std::int16_t> step;
};

/// `read(i)` gives record i. The CPU reference calls this too.
template <int Kind, class Read>
__host__ __device__ float polynomial(float x, Read read) {
  float value = 0;
#ifdef __CUDA_ARCH__
#pragma unroll(10 / Record <Kind>::kChunks)
#endif
  for (int i = 0; i < Record<Kind>::kCount; ++i) {
    const Record<Kind> record = read(i);
    for (const float weight : record.weights) value = fmaf(value, x, weight);
    value += static_cast<float>(record.step);
  }
  return value;
}

/// The grid covers the points exactly.
template <int Kind, class Read>
__device__ void evaluate_own_point(const float* points, float* out, Read read) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = polynomial<Kind>(points[i], read);
}

/// The table is of untyped 16-byte chunks, so that one buffer can serve every kind.
template <int Kind, class Argument>
__global__ void evaluate(const float* points, float* out,
                         const __grid_constant__ Argument argument) {
  const auto table = argument.open();
  evaluate_own_point<Kind>(points, out, [&](int i) {
    constexpr int kChunks = Record<Kind>::kChunks;
    uint4 chunks[kChunks];
#pragma unroll
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      chunks[chunk] = table.warp_read(i * kChunks + chunk);
    }
    Record<Kind> record;
    memcpy(&record, chunks, sizeof record);
    return record;
  });
}

}  // namespace readpath
