// Tables that registers can hold, and the code around them that a patch must leave right.
#include <cstdint>

#include <cuda_fp16.h>

static __device__ const int8_t levels[16] = {-120, -99, -80, -61, -45, -31, -19, -8,
                                             2,    12,  24,  37,  52,  70,  91,  115};
__constant__ float codebook[8];
__constant__ short steps[13];
__constant__ __half halves[16];
__constant__ float rows[2][4];
enum class Shape : int { disc, box };
__constant__ Shape shapes[4];

__device__ __forceinline__ uint32_t four(uint32_t codes) {
#ifdef FIRST_ONLY
  return *reinterpret_cast<const uint32_t*>(levels);
#endif
  uint32_t packed = 0;
  for (int k = 0; k < 4; ++k) packed |= uint32_t(uint8_t(levels[codes >> 4 * k & 15])) << 8 * k;
  return packed;
}
__global__ void unpacks(uint32_t* data) { data[threadIdx.x] = four(data[threadIdx.x]); }
__global__ void shares_helper(uint32_t* data) { data[threadIdx.x] += four(threadIdx.x); }

namespace codec {
__device__ float value_of(unsigned code) { return codebook[code & 7]; }
template <int Bits>
__global__ void decodes(const unsigned* in, float* out, int n) {
  if (threadIdx.x >= n) return;
  out[threadIdx.x] = value_of(in[threadIdx.x] >> Bits) + codebook[in[threadIdx.x] % 8];
}
template __global__ void decodes<3>(const unsigned*, float*, int);
template __global__ void decodes<4>(const unsigned*, float*, int);
}  // namespace codec

__global__ void nests(int* out) { *out = steps[steps[threadIdx.x % 13] % 13]; }
__global__ void of_halves(__half* out) { *out = halves[threadIdx.x >> 4]; }
__global__ void of_pointer(const float* __restrict__ scales, float* out) {
  *out = __ldg(&scales[threadIdx.x & 3]) * scales[threadIdx.y & 3];
}

__device__ const float& entry(int i) { return codebook[i & 7]; }
__global__ void by_reference(float* out) { *out = entry(threadIdx.x); }
__global__ void by_address(float* out) { *out = *(codebook + threadIdx.x); }
__global__ void of_rows(float* out) { *out = rows[threadIdx.y][threadIdx.x]; }
__global__ void of_enum(Shape* out) { *out = shapes[threadIdx.x]; }
