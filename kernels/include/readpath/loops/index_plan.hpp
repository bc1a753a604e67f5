// The indices of the read loop. Needs no CUDA: the host reference computes the same ones.
#pragma once

#include <cstdint>

#include <readpath/path.hpp>

#ifdef __CUDA_ARCH__
#define READPATH_UNROLL _Pragma("unroll")
#else
#define READPATH_UNROLL
#endif

namespace readpath {

/// Each thread works through batches of this many independent reads.
inline constexpr int kBatch = 16;

struct alignas(16) IndexBatch {
  std::uint32_t at[kBatch];
};

struct IndexPlan {
  std::uint32_t slots = 1;      // the places at which a read may start
  std::uint32_t slot_step = 1;  // elements between them
  std::uint32_t distinct = 1;   // lane l reads (l % distinct) * stride past the start
  std::uint32_t stride = 1;
  std::uint32_t batches = 1;
  std::uint32_t threads = 1;  // later threads repeat the indices of these
  std::uint32_t seed = 0;
  const IndexBatch* listed = nullptr;  // batches x threads, for patterns that have no formula
};

READPATH_ANYWHERE std::uint32_t scramble(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x9e3779b1U;
  bits = (bits ^ bits >> 15) * 0x85ebca77U;
  return bits ^ bits >> 16;
}

/// Maps 32 random bits evenly onto [0, count).
READPATH_ANYWHERE std::uint32_t scale_to(std::uint32_t bits, std::uint32_t count) {
  return static_cast<std::uint32_t>(std::uint64_t{bits} * count >> 32);
}

/// What a thread's indices depend on, apart from the batch.
struct Lane {
  std::uint32_t thread;
  std::uint32_t offset;
};

READPATH_ANYWHERE Lane lane_of(const IndexPlan& plan, std::uint32_t thread) {
  return {thread % plan.threads, thread % kWarpSize % plan.distinct * plan.stride};
}

namespace pattern {
namespace detail {

READPATH_ANYWHERE std::uint32_t smaller(std::uint32_t a, std::uint32_t b) {
#ifdef __CUDA_ARCH__
  // The compiler would expand this one instruction into a comparison, a selection and an add.
  asm("min.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
#else
  return a < b ? a : b;
#endif
}

READPATH_ANYWHERE IndexBatch progression(std::uint32_t slot, std::uint32_t step,
                                         std::uint32_t slots) {
  IndexBatch batch;
  READPATH_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    batch.at[i] = slot;
    slot += step;
    slot = smaller(slot, slot - slots);  // the difference wraps unless it is needed
  }
  return batch;
}

// A random start and a random step make every slot equally likely, and any two reads independent,
// for two instructions a read.
READPATH_ANYWHERE IndexBatch random_slots(const IndexPlan& plan, std::uint32_t stream,
                                          std::uint32_t batch) {
  const std::uint32_t bits = scramble(plan.seed + stream * plan.batches + batch);
  return progression(scale_to(bits, plan.slots), scale_to(scramble(~bits), plan.slots), plan.slots);
}

struct Listed {
  READPATH_ANYWHERE static IndexBatch batch(const IndexPlan& plan, Lane lane, std::uint32_t batch) {
    return plan.listed[batch * plan.threads + lane.thread];
  }
};

}  // namespace detail

struct Sequential {
  READPATH_ANYWHERE static IndexBatch batch(const IndexPlan& plan, Lane lane, std::uint32_t batch) {
    // The offset is 0, but hides from the compiler that all lanes agree: it would merge the loads.
    return detail::progression((batch * kBatch + lane.offset) % plan.slots, 1, plan.slots);
  }
};

struct Uniform {
  READPATH_ANYWHERE static IndexBatch batch(const IndexPlan& plan, Lane lane, std::uint32_t batch) {
    return detail::random_slots(plan, lane.thread / kWarpSize, batch);
  }
};

struct Divergent {
  READPATH_ANYWHERE static IndexBatch batch(const IndexPlan& plan, Lane lane, std::uint32_t batch) {
    IndexBatch indices = Uniform::batch(plan, lane, batch);
    READPATH_UNROLL
    for (int i = 0; i < kBatch; ++i) indices.at[i] = indices.at[i] * plan.slot_step + lane.offset;
    return indices;
  }
};

struct Random {
  READPATH_ANYWHERE static IndexBatch batch(const IndexPlan& plan, Lane lane, std::uint32_t batch) {
    return detail::random_slots(plan, lane.thread, batch);
  }
};

// Two types, so that a profiler shows the pattern in the kernel's name.
struct Zipf : detail::Listed {};
struct Trace : detail::Listed {};

}  // namespace pattern
}  // namespace readpath
