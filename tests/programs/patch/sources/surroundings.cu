// Staged tables among things that the added code must not disturb, or be disturbed by.
#define done 1  // a word of the bulk copy's assembly

__device__ float odd[2049], small[3];
__device__ short rows[33][33];
__global__ void tiled(const float* taps, const int* at, float4* out) {
  for (int turn = 0; turn < at[0]; ++turn) {
    __shared__ float tile[1024];
    const int i = at[threadIdx.x];
    tile[i] = odd[i] + small[i] + rows[turn][i] + taps[i];
    __syncthreads();
    out[threadIdx.x] = ((float4*)tile)[threadIdx.x];
  }
}

struct Header {
  int words[4];
};
__global__ void summed(const float taps[], float* out) {
  for (unsigned i = threadIdx.x; i < sizeof(Header) + 1001; i += blockDim.x) out[i] = taps[i];
}

extern __device__ unsigned char later[];
extern __device__ float latest[];
__global__ void early(float* out) { *out = later[threadIdx.x] + latest[threadIdx.x]; }
#define LATEST 1024
__device__ unsigned char later[1028];
__device__ float latest[LATEST];

__global__ void local(float* out) {
  alignas(sizeof(double)) const float steps[8] = {3, 1, 4, 1, 5, 9, 2, 6};
  *out = steps[threadIdx.x];
}

typedef float real;
__device__ float plain[1000], shifted[1 << 10];
__device__ real typed[1000];
__global__ void whole(float* out) {
  *out = plain[threadIdx.x] + shifted[threadIdx.x] + typed[threadIdx.x];
}
