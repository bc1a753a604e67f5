// For the Nsight Compute rule: two kernels that constant memory slows, and others that it does not.
__constant__ float table[256];

extern "C" __global__ void scatters(float* out, int count) {
  unsigned index = threadIdx.x * 2654435761U;
  float sum = 0;
  for (int k = 0; k < count; ++k) sum += table[(index = index * 5 + 1) >> 24];
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__device__ void horner(float* out, int count, int rounds) {
  const float x = threadIdx.x / 256.0F;
  float sum = 0;
  for (int round = 0; round < rounds; ++round) {
    for (int k = 0; k < count; ++k) sum = sum * x + table[k];
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
extern "C" __global__ void counts_far(float* out, int count, int rounds) {
  horner(out, count, rounds);
}
extern "C" __global__ void counts_near(float* out, int count, int rounds) {
  horner(out, count, rounds);
}

extern "C" __global__ void only_stores(float* out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

extern "C" __global__ void fixed_indices(float* out) {
  const float x = threadIdx.x / 256.0F;
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 256; ++k) sum = sum * x + table[k];
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

extern "C" __global__ void one_warp(float* out) { out[threadIdx.x] = table[0] + table[100]; }

int main() {
  constexpr int kBlocks = 8192, kThreads = 256;
  float* out = nullptr;
  cudaMalloc(&out, kBlocks * kThreads * sizeof(float));
  scatters<<<kBlocks, kThreads>>>(out, 32);
  counts_far<<<kBlocks, kThreads>>>(out, 256, 4);
  counts_near<<<kBlocks, kThreads>>>(out, 16, 64);
  only_stores<<<kBlocks, kThreads>>>(out);
  fixed_indices<<<kBlocks, kThreads>>>(out);
  one_warp<<<1, 32>>>(out);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 3;
}
