#pragma once

#include <readpath/paths/global_storage.cuh>
#include <readpath/paths/staging.cuh>
#include <readpath/paths/view.cuh>

namespace readpath {

/// Dynamic shared memory, which the whole block fills in open().
struct Shared : detail::PathBase<Path::shared> {
  template <class T>
  struct Reader {
    const T* staged;

    template <class Index>
    __device__ const T* locate(Index index) const {
      return staged + index;
    }
    __device__ const T& load(const T* element) const { return *element; }
    template <class W>
    __device__ W load_word(const T* element, unsigned offset) const {
      return *detail::word_at<W>(element, offset);
    }
  };

  template <class T>
  struct Argument : detail::GlobalArgument<T> {
    static constexpr Path path = id;

    __device__ auto open() const {
      uint4* staged = detail::dynamic_shared_chunks() + this->first_shared_chunk;
      detail::stage(staged, reinterpret_cast<const uint4*>(this->data), this->chunks);
      __syncthreads();
      return make_view<path>(Reader<T>{reinterpret_cast<const T*>(staged)});
    }
  };

  template <class T>
  using Storage = detail::GlobalStorage<T, Argument<T>>;
};

}  // namespace readpath
