#pragma once

#include <cuda_runtime.h>

namespace readpath {

/// A workload's arithmetic takes its table as a function of the index. This one reads an array,
/// which lets a CPU reference do the same arithmetic.
template <class T>
struct ArrayReader {
  const T* entries;

  __host__ __device__ T operator()(int index) const { return entries[index]; }
};

}  // namespace readpath
