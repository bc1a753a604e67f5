// Normalized associated Legendre functions by their three-term recurrence. One kernel computes the
// factors of each step, and another runs the recurrence at many points.
#pragma once

#include <cmath>

#include <cuda_runtime.h>

#include <readpath/workloads/array_reader.cuh>

namespace readpath {

/// The factors that lead to degree `order + 1 + step`. Every product here is an exact integer, so
/// the host and the device round alike.
__host__ __device__ inline float2 legendre_factors(int order, int step) {
  const double m = order;
  const double n = order + 1 + step;
  const double current = (4 * n * n - 1) / (n * n - m * m);
  const double previous =
      (2 * n + 1) * ((n - 1) * (n - 1) - m * m) / ((2 * n - 3) * (n * n - m * m));
  return {static_cast<float>(sqrt(current)), static_cast<float>(sqrt(previous))};
}

/// `read(i)` gives the factors of step i. The CPU reference calls this too.
template <class Read>
__host__ __device__ float legendre(float x, int steps, Read read) {
  float previous = 0;
  float current = 1;
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
  for (int step = 0; step < steps; ++step) {
    const float2 factors = read(step);
    const float next = fmaf(factors.x * x, current, -(factors.y * previous));
    previous = current;
    current = next;
  }
  return current;
}

struct ToMemory {
  float2* factors;

  __device__ void write(int step, float2 value) const { factors[step] = value; }
};

struct ToSurface {
  cudaSurfaceObject_t surface;

  __device__ void write(int step, float2 value) const {
    surf1Dwrite(value, surface, step * static_cast<int>(sizeof value));
  }
};

/// Reads what ToSurface wrote, in the manner of a path's argument.
struct ArrayTexture {
  cudaTextureObject_t texture;

  __device__ ArrayTexture open() const { return *this; }
  __device__ float2 warp_read(int step) const {
    return tex1D<float2>(texture, static_cast<float>(step));
  }
};

template <class Destination>
__global__ void compute_factors(int order, int steps, const Destination destination) {
  const int step = blockIdx.x * blockDim.x + threadIdx.x;
  if (step < steps) destination.write(step, legendre_factors(order, step));
}

/// The grid covers the points exactly.
template <class Argument>
__global__ void recur(const float* points, int steps, float* out,
                      const __grid_constant__ Argument argument) {
  const auto table = argument.open();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = legendre(points[i], steps, [&](int step) { return table.warp_read(step); });
}

}  // namespace readpath
