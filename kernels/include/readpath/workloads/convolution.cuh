// A filter whose width is known only at run time, one output pixel a thread. The image has an apron
// as wide as the filter and the grid covers the output exactly, so no read needs a bounds check.
#pragma once

#include <cuda_runtime.h>

namespace readpath {

struct GlobalImage {
  const float* pixels;
  int pitch;

  __device__ float operator()(int x, int y) const { return __ldg(pixels + y * pitch + x); }
};

struct TextureImage {
  cudaTextureObject_t texture;

  __device__ float operator()(int x, int y) const {
    return tex2D<float>(texture, static_cast<float>(x), static_cast<float>(y));
  }
};

/// A separable filter is a `row` pass and then a `column` pass.
enum class Window { row, column, square };

template <Window Shape, class Image, class Argument>
__global__ void convolve(const Image image, int width, float* out,
                         const __grid_constant__ Argument argument) {
  const auto filter = argument.open();
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int columns = Shape == Window::column ? 1 : width;
  const int rows = Shape == Window::row ? 1 : width;

  float sum = 0;
  for (int row = 0; row < rows; ++row) {
#pragma unroll 4
    for (int column = 0; column < columns; ++column) {
      sum = fmaf(filter.warp_read(row * columns + column), image(x + column, y + row), sum);
    }
  }
  out[y * (gridDim.x * blockDim.x) + x] = sum;
}

}  // namespace readpath
