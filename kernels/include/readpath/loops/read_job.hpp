// What the read loop is told to do, and the checksum that it leaves.
#pragma once

#include <cstdint>

#include <readpath/loops/block_span.hpp>
#include <readpath/loops/index_plan.hpp>

namespace readpath {

/// Traffic beside the lookups: each thread reads `loads` 8-byte words with every batch.
struct Stream {
  const std::uint64_t* words = nullptr;  // rows of one word per thread
  std::uint32_t size = 0;
  std::uint32_t loads = 0;
};

/// Every word that `thread` streams holds this, so the checksum shows how many it read.
READPATH_ANYWHERE std::uint64_t stream_word(std::uint32_t thread) {
  return std::uint64_t{scramble(thread + 1)} << 20 | 1;
}

/// Every batch is read steps / plan.batches times: `hold` times in a row, then the next batch.
struct ReadJob {
  IndexPlan plan;
  std::uint32_t steps = 0;
  std::uint32_t hold = 1;
  Stream stream;
  std::uint64_t* checksums = nullptr;  // one per thread
  BlockSpan* spans = nullptr;          // one per block
};

/// Adds a batch's read number `read` to its sum. In a plain sum, a wrong top bit that is read twice
/// would cancel.
READPATH_ANYWHERE std::uint32_t add_read(std::uint32_t sum, int read, std::uint32_t words) {
  return (read % 5 == 3 ? sum << 11 | sum >> 21 : sum) + words;
}

/// What a batch adds to the checksum. Squaring keeps errors in different batches from cancelling,
/// and a sum over batches does not depend on their order.
READPATH_ANYWHERE std::uint64_t batch_checksum(std::uint32_t sum_of_words) {
  return std::uint64_t{sum_of_words} * sum_of_words;
}

}  // namespace readpath
