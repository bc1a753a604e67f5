// Code that several kernels run, where an edit for one must leave the others alone.
#include "shared_code.cuh"

__device__ word inverse[256];
__device__ unsigned char nibbles[256];
__constant__ float weights[64] = {1, 2, 3};
__device__ word codes[256];
__device__ word spans[256];
__device__ word lows[64];
__device__ word highs[64];

#define SPAN(x) spans[(x)&255]

__device__ word invert(word x);
__device__ word mix(word x, int turn) { return substitute(x) + invert(x) + turn; }
__device__ word invert(word x) { return inverse[x & 255]; }
__device__ word nibble(word x) { return nibbles[x & 255]; }

__global__ void encrypt(word* out) {
  word x = threadIdx.x;
  for (int turn = 0; turn < 4; ++turn) x = mix(x, turn);
  *out = x;
}
__global__ void decrypt(word* out) { *out = mix(threadIdx.x, 1); }
__global__ void expand(word* out) { *out = mix(threadIdx.x, 2) + nibble(threadIdx.x); }
__global__ void unpack(word* out) { *out = nibble(threadIdx.x); }
__global__ void by_macro(word* out) { *out = SPAN(threadIdx.x); }
__global__ void in_lambda(word* out) {
  const auto span = [&](word x) { return spans[x]; };
  *out = span(threadIdx.x);
}
__global__ void either(bool low, word* out) { *out = (low ? lows : highs)[threadIdx.x]; }
__global__ void through_ldg(const word* table, word* out) { *out = __ldg(table + threadIdx.x); }

#define DEVICE __device__ __forceinline__
struct Ranker {
  DEVICE word rank(word x) const { return highs[x]; }
};
__global__ void by_member(Ranker ranker, word* out) { *out = ranker.rank(threadIdx.x); }

__global__ void scattered(float* out) { *out = weights[threadIdx.x]; }
__global__ void in_step(float* out) { *out = weights[1] * threadIdx.x; }

template <class T, int Count>
__global__ void blend(const T* levels, T* out) {
  T sum = 0;
#pragma unroll 1
  for (int i = 0; i < Count; ++i) sum += levels[i] * threadIdx.x;
  *out = sum;
}

__global__ void smooth(const float* taps, const float* __restrict__ gains, int radius, size_t count,
                       float* out) {
  float sum = 0;
  for (int i = 0; i < 2 * radius + 1; ++i) sum += taps[i] * threadIdx.x;
  for (size_t i = 0; i < count; ++i) sum *= gains[i];
  *out = sum;
}
__global__ void shrink(const float* taps, int count, float* out) {
  count *= 2;
  for (int i = 0; i < count; ++i) out[i] = taps[i];
}

enum class Format { plain, coded = 4, packed };
using Decoder = word (*)(word);
__device__ word decode_plain(word x) { return x; }
__device__ word decode_coded(word x) { return codes[x & 255]; }
constexpr __device__ Decoder decoder_of(Format format) {
  return format == Format::plain ? decode_plain : decode_coded;
}
template <Format format, bool twice>
__global__ void decode(word* out) {
  constexpr Decoder decoder = decoder_of(format);
  *out = decoder(threadIdx.x) << twice;
}

#define CHECK(call) (void)(call)
void launch(const float* host, float* floats, double* doubles, word* out) {
  CHECK(cudaMemcpyToSymbol(weights, host, sizeof(weights)));
  if (host[0] > 0) cudaMemcpyToSymbolAsync(weights, host + 64, 4, 8);
  blend<float, 64><<<1, 64>>>(floats, floats);
  blend<float, 32><<<1, 64>>>(floats, floats);
  blend<double, 64><<<1, 64>>>(doubles, doubles);
  decode<Format::plain, false><<<1, 64>>>(out);
  decode<Format::coded, false><<<1, 64>>>(out);
  decode<Format::packed, true><<<1, 64>>>(out);
  in_header<3><<<1, 64>>>(out, out);
}
