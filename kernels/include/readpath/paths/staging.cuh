// The ways to fill shared memory. All threads of a block call one together, and then synchronize.
#pragma once

#include <readpath/paths/view.cuh>
#include <readpath/staging.hpp>

namespace readpath::detail {

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

template <class Chunk>
__device__ void stage_by_loads(Chunk* staged, const Chunk* source, unsigned chunks) {
#pragma unroll 1
  for (unsigned i = thread_in_block(); i < chunks; i += threads_in_block()) {
    staged[i] = __ldg(source + i);
  }
}

#if __CUDA_ARCH__ >= 800

template <bool ThroughL1 = true>
__device__ void stage_async(uint4* staged, const uint4* source, unsigned chunks) {
#pragma unroll 1
  for (unsigned i = thread_in_block(); i < chunks; i += threads_in_block()) {
    const unsigned to = shared_address(staged + i);
    const auto from = __cvta_generic_to_global(source + i);
    if constexpr (ThroughL1) {
      asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
    } else {
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
    }
  }
  asm volatile("cp.async.wait_all;" ::: "memory");
}

#endif
#if __CUDA_ARCH__ >= 900

/// Makes 8 bytes of shared memory a barrier for the calling thread's bulk copies.
__device__ inline void open_barrier(void* barrier) {
  asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(shared_address(barrier)) : "memory");
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void close_barrier(void* barrier) {
  asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(shared_address(barrier)) : "memory");
}

/// Returns when the chunks have arrived. `turn` counts the earlier copies with this barrier.
__device__ inline void copy_in_bulk(uint4* staged, const uint4* source, unsigned chunks,
                                    void* barrier, unsigned turn = 0) {
  asm volatile(
      "{\n.reg .pred done;\n"
      "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %3;\n"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, [%0];\n"
      "waiting: mbarrier.try_wait.parity.shared.b64 done, [%0], %4;\n"
      "@!done bra waiting;\n}" ::"r"(shared_address(barrier)),
      "r"(shared_address(staged)), "l"(__cvta_generic_to_global(source)), "r"(chunks * kChunkBytes),
      "r"(turn % 2)
      : "memory");
}

/// For two warps or more. The barrier borrows the table's last chunk, so that a launch needs no
/// more shared memory than the table. The second warp holds the last line meanwhile: a bulk copy of
/// a part of a line is slow, and the barrier's fence would wait for a load of the first warp.
__device__ inline void stage_in_bulk(uint4* staged, const uint4* source, unsigned chunks) {
  constexpr unsigned kLineChunks = 8;
  const unsigned thread = thread_in_block();
  const unsigned in_bulk = (chunks - 1) / kLineChunks * kLineChunks;
  const unsigned own = in_bulk + thread - kWarpSize;
  const bool holds = thread >= kWarpSize && own < chunks;
  __syncthreads();  // warps may still be reading what an earlier open() staged

  uint4 held;
  if (holds) {  // __ldg would be put off until after the copy
    asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(held.x), "=r"(held.y), "=r"(held.z), "=r"(held.w)
                 : "l"(__cvta_generic_to_global(source + own))
                 : "memory");
  } else if (thread == 0) {
    uint4* barrier = staged + chunks - 1;
    open_barrier(barrier);
    copy_in_bulk(staged, source, in_bulk, barrier);
    close_barrier(barrier);
  }
  __syncthreads();
  if (holds) staged[own] = held;
}

#endif

/// By the way that staging_for() names. A short copy has no loop, which pays for the choice.
__device__ inline void stage(uint4* staged, const uint4* source, unsigned chunks) {
  const unsigned first = thread_in_block();
  const unsigned threads = threads_in_block();
  if (chunks <= threads) {
    if (first < chunks) staged[first] = __ldg(source + first);
  } else if (is_short_copy(chunks, threads)) {
    const unsigned second = first + threads;
    const uint4 first_chunk = __ldg(source + first);
    uint4 second_chunk;
    if (second < chunks) second_chunk = __ldg(source + second);
    staged[first] = first_chunk;
    if (second < chunks) staged[second] = second_chunk;
  } else {
#if __CUDA_ARCH__ >= 900
    if (!suits_l2(chunks)) return stage_async(staged, source, chunks);
    if (suits_bulk_copy(chunks, threads)) return stage_in_bulk(staged, source, chunks);
    stage_async<false>(staged, source, chunks);
#elif __CUDA_ARCH__ >= 800
    stage_async(staged, source, chunks);
#else
    stage_by_loads(staged, source, chunks);
#endif
  }
}

}  // namespace readpath::detail
