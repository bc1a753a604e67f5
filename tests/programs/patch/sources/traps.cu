/* Sources in which the obvious edit would be wrong,
   and some that only look so. */
#include <cstdint>

#ifndef TAPS
#define TAPS 16
#endif
#define HALF 8 + 8
enum { kFirst = 3, kSecond };
constexpr int kWide = 2 * (HALF);

#define TABLE(type, name, count) __constant__ type name[count];
TABLE(float, by_macro, 64)
TABLE(float, by_macro_twice, 64)
__device__ float twice(int i) { return by_macro_twice[i]; }
__global__ void reads_macro_table(float* out) { *out = by_macro[threadIdx.x]; }
__global__ void first_sharer(float* out) { *out = twice(threadIdx.x); }
__global__ void second_sharer(float* out) { *out = twice(threadIdx.x) + 1; }

template <class T>
__constant__ T limits[32];
__global__ void reads_two_instances(float* out) {
  *out = limits<float>[threadIdx.x] + limits<int>[threadIdx.x];
}

__device__ float loaded[64];
__device__ float exposed[64];
__device__ float fetch(const float* from) { return __ldg(from + threadIdx.x); }
__global__ void reads_loaded(float* out) { *out = loaded[threadIdx.x]; }
__global__ void loads_in_helper(const float* table, float* out) {
  *out = fetch(table) + fetch(loaded);
}
__global__ void reads_exposed(float* out) { *out = exposed[threadIdx.x]; }
#define LOAD(entry) __ldg(&entry)
__global__ void loads_in_macro(const float* table, float* out) {
  *out = __ldg(table + threadIdx.x) + LOAD(table[threadIdx.y]);
}
__device__ float newest(const float* from) {
#if __CUDA_ARCH__ >= 900
  return __ldg(from);
#else
  return *from;
#endif
}
__global__ void loads_elsewhere(const float* table, float* out) {
  *out = newest(table + threadIdx.x);
}
__global__ void assumes_global(const float* table, float* out) {
  __builtin_assume(__isGlobal(table));
  *out = table[threadIdx.x];
}
__global__ void prefetches(const float* table, float* out) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(table));
  *out = table[threadIdx.x];
}
__global__ void may_be_null(const float* table, float* out) {
  if (table) *out = table[threadIdx.x];
}

__constant__ float filled[64];
__constant__ float drawn[64];
__global__ void reads_filled(float* out) { *out = filled[threadIdx.x]; }
__global__ void reads_drawn(float* out) { *out = drawn[threadIdx.x]; }

namespace left {
__device__ int ranks[64];
}
namespace right {
__device__ int ranks[64];
}
__global__ void reads_namesakes(int* out) {
  using namespace right;
  *out = left::ranks[threadIdx.x] + ranks[threadIdx.x];
}

__device__ int far_table[64];
__device__ __noinline__ int far_read(int i) { return far_table[i]; }
__global__ void calls_far(int* out) { *out = far_read(threadIdx.x); }
__global__ void calls_far_too(int* out) { *out = far_read(threadIdx.x + 1); }

__device__ int late_read(int i);
__device__ int late_table[64];
__global__ void calls_late(int* out) { *out = late_read(threadIdx.x); }
__global__ void calls_late_too(int* out) { *out = late_read(threadIdx.x + 1); }
__device__ int late_read(int i) { return late_table[i]; }

__global__ void in_macro(const float* w, float* out) { *out = w[threadIdx.x]; }
__global__ void pasted_16(const float* w, float* out) { *out = w[threadIdx.x]; }
__global__ void by_address(const float* w, float* out) { *out = w[threadIdx.x]; }
__global__ void with_effect(const float* w, float* out) { *out = w[threadIdx.x]; }
__global__ void in_other_unit(const float* w, float* out) { *out = w[threadIdx.x]; }
__global__ void in_branches(const float* w, float* out) {
  for (int i = 0; i < TAPS; ++i) out[i] = w[i];
}
__global__ void skips(const float* w, float* out) {
  for (int i = 0; i < kWide; ++i) {
    i += threadIdx.x;
    out[i] = w[i];
  }
}
template <class T>
__global__ void of_any(const T* w, T* out) {
  *out = w[threadIdx.x];
}

__global__ void defined_late(const float* w, float* out);
void launch_early(const float* w, float* out) { defined_late<<<1, 64>>>(w, out); }
__global__ void defined_late(const float* w, float* out) { *out = w[threadIdx.x]; }

#define RUN(w) in_macro<<<1, 64>>>(w, out)
#define RUN_SIZED(size) pasted_##size<<<1, 64>>>(w, out)
#define FILL(symbol) cudaMemcpyToSymbol(symbol, w++, sizeof(symbol))
const float* next_row();

void launch(const float* w, float* out, double* doubles, void** address) {
  cudaGetSymbolAddress(address, exposed);
  FILL(filled);
  cudaMemcpyToSymbol(drawn, next_row(), sizeof(drawn));
  RUN(w);
  in_macro<<<1, 64>>>(w, out);
  RUN_SIZED(16);
  pasted_16<<<1, 64>>>(w, out);
  by_address<<<1, 64>>>(w, out);
  cudaLaunchKernel(by_address, 1, 64, address);
  with_effect<<<1, 64>>>(w++, out);
  in_other_unit<<<1, 64>>>(w, out);
  cudaFuncSetCacheConfig(in_branches, cudaFuncCachePreferL1);
  if (out)
#ifdef SMALL
    in_branches<<<1, 32>>>(w, out);
#else
    in_branches<<<1, 64>>>(w, out);
#endif
  of_any<<<1, 64>>>(w, out);
  of_any<<<1, 64>>>(doubles, doubles);
}
