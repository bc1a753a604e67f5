#pragma once

#include <readpath/paths/global_storage.cuh>
#include <readpath/paths/view.cuh>
#include <readpath/paths/words.cuh>

namespace readpath {

/// Shared memory with one copy per lane, interleaved so that each lane keeps to its own banks.
struct SharedReplicated : detail::PathBase<Path::shared_replicated> {
  template <class T>
  struct alignas(replicated_slot_bytes(sizeof(T))) Slot {
    detail::Word<T> word;
  };

  // 16 bytes of slots that all hold this word.
  __device__ static uint4 chunk_of(unsigned word) { return {word, word, word, word}; }
  __device__ static uint4 chunk_of(uint2 word) { return {word.x, word.y, word.x, word.y}; }
  __device__ static uint4 chunk_of(uint4 word) { return word; }

  template <class T>
  struct Reader {
    const Slot<T>* own_copy;

    template <class Index>
    __device__ const Slot<T>* locate(Index index) const {
      return own_copy + static_cast<int>(index) * (detail::kWords<T> * kWarpSize);
    }
    __device__ T load(const Slot<T>* slots) const {
      return detail::assemble<T>([slots](int i) { return slots[i * kWarpSize].word; });
    }
    template <class W>
    __device__ W load_word(const Slot<T>* slots, unsigned offset) const {
      constexpr unsigned kWordBytes = sizeof(detail::Word<T>);
      return *detail::word_at<W>(slots + offset / kWordBytes * kWarpSize, offset % kWordBytes);
    }
  };

  template <class T>
  struct Argument : detail::GlobalArgument<T> {
    static constexpr Path path = id;

    __device__ auto open() const {
      constexpr unsigned kRowChunks = kWarpSize * sizeof(Slot<T>) / sizeof(uint4);
      uint4* rows = detail::dynamic_shared_chunks() + this->first_shared_chunk;
      const auto* words = reinterpret_cast<const detail::Word<T>*>(this->data);
      const unsigned count = this->entries * detail::kWords<T>;
      // One load serves all 32 copies. Neighbours start on different chunks, so no stores conflict.
#pragma unroll 1
      for (unsigned i = detail::thread_in_block(); i < count; i += detail::threads_in_block()) {
        const uint4 copies = chunk_of(__ldg(words + i));
#pragma unroll 4  // more takes registers enough to change the code of the reads
        for (unsigned turn = 0; turn < kRowChunks; ++turn) {
          rows[i * kRowChunks + (i % 8 ^ turn)] = copies;
        }
      }
      __syncthreads();
      return make_view<path>(Reader<T>{reinterpret_cast<const Slot<T>*>(rows) + detail::lane()});
    }
  };

  template <class T>
  using Storage = detail::GlobalStorage<T, Argument<T>>;
};

}  // namespace readpath
