// Other builds of this file take other branches, and have other lengths.
#ifndef TAPS
#define TAPS 16
#endif
#ifdef DEEP
typedef unsigned short Pixel;
#else
typedef unsigned char Pixel;
#endif

__global__ void by_loop(const float* w, float* out) {
  for (int i = 0; i < TAPS; ++i) out[i] = w[i];
}
__global__ void by_type(const float* w, const Pixel* in, float* out) { *out = w[in[threadIdx.x]]; }
__global__ void by_branch(const float* w, float* out) {
#ifdef DEEP
  *out = w[threadIdx.x & 1023];
#else
  *out = w[threadIdx.x & 63];
#endif
}
__device__ float tap(const float* taps, unsigned i) { return taps[i % TAPS]; }
__global__ void by_helper(const float* w, float* out) { *out = tap(w, threadIdx.x); }
template <int N>
__global__ void by_argument(const float* w, float* out) {
  *out = w[threadIdx.x % N];
}
template <int N>
__global__ void by_instance(const float* w, float* out) {
  *out = w[threadIdx.x % N];
}
void launch(const float* w, float* out) {
  by_argument<TAPS><<<1, 64>>>(w, out);
  by_instance<64><<<1, 64>>>(w, out);
#ifdef DEEP
  by_instance<1024><<<1, 64>>>(w, out);
#endif
}
__global__ void masked(const float* w, const unsigned char* in, float* out) {
  const unsigned i = blockIdx.x * TAPS + threadIdx.x;
  out[i] = w[i & 63] + w[in[i] >> 2];
}
__global__ void in_one_branch(const float* w, float* out) {
#if __CUDA_ARCH__ >= 200
  const float* row = w + (threadIdx.x & 31);
#endif
  *out = row[0] + row[32];
}

__device__ unsigned char levels[TAPS];
__device__ unsigned char quads[TAPS][4];
__global__ void of_levels(int* out) { *out = levels[threadIdx.x]; }
__global__ void of_quads(int* out) { *out = quads[threadIdx.x][threadIdx.y]; }

#if __CUDA_ARCH__ >= 900
#define LOAD(entry) __ldg(&(entry))
#else
#define LOAD(entry) (entry)
#endif
__device__ float fetch(const float* from) {
#ifdef CACHED
  return __ldg(from);
#endif
  return *from;
}
__device__ float curve[64];
__global__ void loads_by_gpu(float* out) { *out = LOAD(curve[threadIdx.x]); }
__global__ void loads_by_option(float* out) { *out = fetch(curve + threadIdx.x); }
__global__ void loads_pointer(const float* w, float* out) { *out = fetch(w + threadIdx.x); }

#define HALVE(entry) (entry) /= 2
__device__ float added[64], halved[64], cleared[64];
__device__ void clear(int i) { cleared[i] = 0; }
__global__ void learns(float* w, float* out) {
  *out = w[threadIdx.x] + added[threadIdx.x] + halved[threadIdx.x] + cleared[threadIdx.x];
#ifdef LEARN
  *w = 0;
  atomicAdd(&added[0], 1);
  HALVE(halved[0]);
  clear(0);
#endif
}
