// Checked CUDA calls: READPATH_CUDA(cudaMalloc(&data, bytes));
#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>

#include <cuda_runtime_api.h>

namespace readpath {

class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t code, const char* call)
      : std::runtime_error(std::string(call) + " failed: " + cudaGetErrorString(code) + " (" +
                           cudaGetErrorName(code) + ")"),
        code_(code) {}

  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

namespace detail {

inline void throw_on_error(cudaError_t code, const char* call) {
  if (code == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would be blamed for it too
  throw CudaError(code, call);
}

inline void warn_on_error(cudaError_t code, const char* call) noexcept {
  // A lost context fails every release with one error, which is worth saying once.
  static thread_local cudaError_t last_reported = cudaSuccess;
  if (code == cudaSuccess || code == cudaErrorCudartUnloading || code == last_reported) return;
  last_reported = code;
  std::fprintf(stderr, "readpath: %s failed: %s\n", call, cudaGetErrorString(code));
}

}  // namespace detail
}  // namespace readpath

#define READPATH_CUDA(...) ::readpath::detail::throw_on_error((__VA_ARGS__), #__VA_ARGS__)

/// For destructors, which must not throw.
#define READPATH_CUDA_NOTHROW(...) ::readpath::detail::warn_on_error((__VA_ARGS__), #__VA_ARGS__)
