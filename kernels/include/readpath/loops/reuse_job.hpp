#pragma once

#include <cstdint>

#include <readpath/loops/index_plan.hpp>

namespace readpath {

/// One wave on every path, however many registers its addresses take.
inline constexpr int kReuseBlock = 256;
inline constexpr int kReuseBlocksPerSm = 4;

/// A batch of indices is read this many times in a row. With a new index for every read, address
/// arithmetic would set the rate, and shared memory would win by its shorter addresses.
inline constexpr std::uint32_t kReuseHold = 16;

/// A thread reads reads / kBatch whole batches, then the start of the plan's last batch.
struct ReuseJob {
  IndexPlan plan;
  std::uint32_t reads = 0;
  std::uint32_t* checksums = nullptr;  // one per thread
};

/// Depends on the order of the batches, so that errors in two of them do not cancel.
READPATH_ANYWHERE std::uint32_t with_batch(std::uint32_t checksum, std::uint32_t sum_of_words) {
  return checksum * 0x9e3779b1U + sum_of_words;
}

}  // namespace readpath
