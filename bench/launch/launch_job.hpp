#pragma once

#include <cstdint>

#include <vector_types.h>

#include <readpath/loops/index_plan.hpp>

namespace readpath {

/// A thread has this many indices at a time.
inline constexpr int kLaunchBatch = 8;

/// Arithmetic that stands for the rest of a kernel comes in rounds of this many instructions.
inline constexpr int kOtherRound = 16;

/// Every byte that is streamed holds this, so a checksum shows how many were read.
inline constexpr std::uint32_t kStreamedWord = 0x01010101;

struct LaunchJob {
  const std::uint32_t* indices = nullptr;  // rows of `period`; later threads repeat these
  std::uint32_t period = 0;
  std::uint32_t batches = 0;  // kLaunchBatch rows each. If there is one, it stays in registers
  std::uint32_t reads = 0;
  std::uint32_t zero = 0;  // which the compiler cannot know
  bool dependent = false;
  std::uint32_t other_rounds = 0;  // for each batch
  std::uint32_t stream_bits = 0;   // for each read
  const uint4* stream = nullptr;
  std::uint32_t stream_size = 0;       // a power of two
  std::uint32_t* checksums = nullptr;  // one per thread
};

/// Depends on the order of the reads, in one instruction.
READPATH_ANYWHERE std::uint32_t with_read(std::uint32_t checksum, std::uint32_t words) {
  return checksum * 3 + words;
}

}  // namespace readpath
