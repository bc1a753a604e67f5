#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <readpath/cuda/check.hpp>

namespace readpath {

/// Owns an array in global memory.
template <class T>
class DeviceBuffer {
 public:
  explicit DeviceBuffer(std::size_t size) : size_(size) {
    void* data = nullptr;
    READPATH_CUDA(cudaMalloc(&data, bytes()));
    data_.reset(static_cast<T*>(data));
  }

  explicit DeviceBuffer(const std::vector<T>& values) : DeviceBuffer(values.size()) {
    READPATH_CUDA(cudaMemcpy(data(), values.data(), bytes(), cudaMemcpyHostToDevice));
    READPATH_CUDA(cudaStreamSynchronize(nullptr));  // the copy may return before it lands
  }

  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  std::vector<T> download() const {
    std::vector<T> values(size_);
    READPATH_CUDA(cudaMemcpy(values.data(), data(), bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  struct Free {
    void operator()(T* data) const { READPATH_CUDA_NOTHROW(cudaFree(data)); }
  };

  std::size_t size_;
  std::unique_ptr<T, Free> data_;
};

}  // namespace readpath
