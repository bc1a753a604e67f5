// What the current device can hold.
#pragma once

#include <cstddef>

#include <readpath/cuda/check.hpp>
#include <readpath/path.hpp>

namespace readpath {

inline int current_device() {
  int device = 0;
  READPATH_CUDA(cudaGetDevice(&device));
  return device;
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  READPATH_CUDA(cudaDeviceGetAttribute(&value, attribute, current_device()));
  return value;
}

inline Limits device_limits() {
  Limits limits;
  limits.shared_bytes = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  limits.texels = device_attribute(cudaDevAttrMaxTexture1DLinearWidth);
  return limits;
}

/// Call before launching `kernel`: more than 48 KiB of shared memory must be opted into.
template <class Kernel>
void allow_shared_bytes(Kernel* kernel, std::size_t bytes) {
  const auto* function = reinterpret_cast<const void*>(kernel);
  cudaFuncAttributes attributes{};
  READPATH_CUDA(cudaFuncGetAttributes(&attributes, function));
  if (bytes <= static_cast<std::size_t>(attributes.maxDynamicSharedSizeBytes)) return;
  READPATH_CUDA(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     static_cast<int>(bytes)));
}

}  // namespace readpath
