// Gamma correction through a table, as it is often first written. docs/start.md makes it faster.
#include <cmath>
#include <cstdio>
#include <vector>

__constant__ float curve[256];

__global__ void correct(const unsigned char* pixels, float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = curve[pixels[i]];
}

int main() {
  constexpr int kCount = 1 << 22;
  float values[256];
  for (int i = 0; i < 256; ++i) values[i] = std::pow(i / 255.0F, 2.2F);
  std::vector<unsigned char> image(kCount);
  for (unsigned i = 0; i < kCount; ++i) image[i] = i * 2654435761U >> 24;

  unsigned char* pixels = nullptr;
  float* out = nullptr;
  cudaMalloc(&pixels, kCount);
  cudaMalloc(&out, kCount * sizeof(float));
  cudaMemcpy(pixels, image.data(), kCount, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(curve, values, sizeof(values));
  for (int frame = 0; frame < 10; ++frame) correct<<<kCount / 256, 256>>>(pixels, out, kCount);

  std::vector<float> corrected(kCount);
  const cudaError_t status =
      cudaMemcpy(corrected.data(), out, kCount * sizeof(float), cudaMemcpyDeviceToHost);
  if (status != cudaSuccess) std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  return status == cudaSuccess ? 0 : 1;
}
