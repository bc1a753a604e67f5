// Owners of the kinds of memory that only some workloads use.
#pragma once

#include <cstddef>
#include <memory>

#include <cuda_runtime.h>

#include <readpath/harness/handles.hpp>

namespace readpath {

using OwnedArray = Owned<cudaArray_t, cudaFreeArray>;

/// A height of 0 gives a 1D array.
template <class Texel>
OwnedArray make_array(std::size_t width, std::size_t height, unsigned flags = cudaArrayDefault) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaArray_t array = nullptr;
  READPATH_CUDA(cudaMallocArray(&array, &format, width, height, flags));
  return OwnedArray(array);
}

inline cudaResourceDesc array_resource(const OwnedArray& array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array.get();
  return resource;
}

class SurfaceObject {
 public:
  explicit SurfaceObject(const cudaResourceDesc& resource) {
    READPATH_CUDA(cudaCreateSurfaceObject(&handle_, &resource));
  }
  SurfaceObject(const SurfaceObject&) = delete;
  SurfaceObject& operator=(const SurfaceObject&) = delete;
  ~SurfaceObject() { READPATH_CUDA_NOTHROW(cudaDestroySurfaceObject(handle_)); }

  cudaSurfaceObject_t handle() const { return handle_; }

 private:
  cudaSurfaceObject_t handle_ = 0;
};

template <class T>
std::shared_ptr<T> make_page_locked(std::size_t count) {
  void* data = nullptr;
  READPATH_CUDA(cudaMallocHost(&data, count * sizeof(T)));
  return {static_cast<T*>(data), HandleDeleter<cudaFreeHost>{}};
}

}  // namespace readpath
