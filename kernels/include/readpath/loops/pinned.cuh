#pragma once

#include <cstdint>

#include <readpath/path.hpp>

namespace readpath {

/// Keeps a kernel argument in a register. The compiler would otherwise load it again inside the
/// loop, through the very constant cache that is being measured. Lane 0 adds nothing to the value,
/// which the compiler cannot see.
__device__ inline std::uint32_t pinned(std::uint32_t value) {
  return __shfl_sync(0xffffffff, value + threadIdx.x % kWarpSize, 0);
}

template <class T>
__device__ const T* pinned(const T* pointer) {
  const std::uint64_t address = __cvta_generic_to_global(pointer);
  const std::uint64_t high = pinned(static_cast<std::uint32_t>(address >> 32));
  return static_cast<const T*>(
      __cvta_global_to_generic(high << 32 | pinned(static_cast<std::uint32_t>(address))));
}

}  // namespace readpath
