#pragma once

#include <cstddef>
#include <utility>

#include <cuda_runtime.h>

#include <readpath/cuda/check.hpp>

namespace readpath {

/// Owns a texture object that reads elements as they are, without filtering.
class TextureObject {
 public:
  explicit TextureObject(const cudaResourceDesc& resource) {
    cudaTextureDesc sampling{};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    READPATH_CUDA(cudaCreateTextureObject(&handle_, &resource, &sampling, nullptr));
  }
  TextureObject(TextureObject&& other) noexcept : handle_(std::exchange(other.handle_, 0)) {}
  TextureObject& operator=(TextureObject&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~TextureObject() {
    if (handle_ != 0) READPATH_CUDA_NOTHROW(cudaDestroyTextureObject(handle_));
  }

  cudaTextureObject_t handle() const { return handle_; }

 private:
  cudaTextureObject_t handle_ = 0;
};

template <class Texel>
cudaResourceDesc linear_resource(Texel* texels, std::size_t count) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = texels;
  resource.res.linear.desc = cudaCreateChannelDesc<Texel>();
  resource.res.linear.sizeInBytes = count * sizeof(Texel);
  return resource;
}

}  // namespace readpath
