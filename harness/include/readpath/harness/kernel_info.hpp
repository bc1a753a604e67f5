#pragma once

#include <cstddef>

#include <cuda_runtime_api.h>

#include <readpath/model/result.hpp>

namespace readpath {

struct LaunchShape {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;  // dynamic
};

/// Opts the kernel into the shared memory it needs, and reads its resources.
/// Throws CapacityError if the device has too little.
KernelInfo prepare_kernel(const void* function, const LaunchShape& shape);

void launch_kernel(const void* function, const LaunchShape& shape, void** arguments,
                   cudaStream_t stream);

}  // namespace readpath
