// What the paths have in common whose table lives in global memory.
#pragma once

#include <cstddef>

#include <readpath/cuda/buffer.hpp>
#include <readpath/path.hpp>

namespace readpath::detail {

template <Path P>
struct PathBase {
  static constexpr Path id = P;
  static constexpr Limits narrow(Limits device) { return device; }
};

/// Argument derives from GlobalArgument, and adds no member.
template <class T, class Argument>
class GlobalStorage {
 public:
  // Whole 16-byte chunks, so that staging can copy by the chunk.
  explicit GlobalStorage(std::size_t entries)
      : entries_(entries), chunks_((entries * sizeof(T) + sizeof(uint4) - 1) / sizeof(uint4)) {
    READPATH_CUDA(cudaMemset(chunks_.data() + chunks_.size() - 1, 0, sizeof(uint4)));
  }

  void write(const T* values, cudaMemcpyKind kind, cudaStream_t stream) {
    READPATH_CUDA(cudaMemcpyAsync(data(), values, entries_ * sizeof(T), kind, stream));
  }

  Argument argument(std::size_t shared_offset) const {
    return {{data(), static_cast<int>(entries_), static_cast<int>(shared_offset / sizeof(uint4))}};
  }

  T* data() const { return reinterpret_cast<T*>(chunks_.data()); }

 private:
  std::size_t entries_;
  DeviceBuffer<uint4> chunks_;
};

template <class T>
struct GlobalArgument {
  using value_type = T;

  GlobalArgument() = default;
  GlobalArgument(const T* values, int size, int first_chunk)
      : data(values),
        entries(size),
        first_shared_chunk(first_chunk),
        chunks(static_cast<unsigned>((size * sizeof(T) + sizeof(uint4) - 1) / sizeof(uint4))) {}

  const T* data;
  int entries;
  int first_shared_chunk;  // counted in chunks, so the compiler knows the alignment
  unsigned chunks;         // worked out here, so that no thread has to
};

__device__ inline uint4* dynamic_shared_chunks() {
  extern __shared__ uint4 readpath_dynamic_shared[];
  return readpath_dynamic_shared;
}

}  // namespace readpath::detail
