#pragma once

#include <readpath/path.hpp>

namespace readpath {

/// What `argument.open()` returns. A path's Reader turns an index into a location, and loads it.
template <Path P, class Reader>
class View {
 public:
  __device__ explicit View(Reader reader) : reader_(reader) {}

  template <class Index>
  __device__ decltype(auto) operator[](Index index) const {
    static_assert(P != Path::shuffle,
                  "a shuffle table is read by all 32 lanes together: call warp_read(index)");
    return warp_read(index);
  }

  /// Works on every path, provided that all 32 lanes of the warp call it together.
  template <class Index>
  __device__ decltype(auto) warp_read(Index index) const {
    return warp_read_at(locate(index));
  }

  /// warp_read in two steps, for a loop that reads the same entries again.
  template <class Index>
  __device__ auto locate(Index index) const {
    return reader_.locate(index);
  }
  template <class Location>
  __device__ decltype(auto) warp_read_at(Location location) const {
    return reader_.load(location);
  }

 private:
  Reader reader_;
};

template <Path P, class Reader>
__device__ View<P, Reader> make_view(Reader reader) {
  return View<P, Reader>(reader);
}

namespace detail {

__device__ inline unsigned thread_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ inline unsigned threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }

__device__ inline unsigned lane() { return thread_in_block() % kWarpSize; }

}  // namespace detail
}  // namespace readpath
