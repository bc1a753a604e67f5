#pragma once

#include <cstdint>

#include <readpath/loops/block_span.hpp>

namespace readpath {

inline constexpr int kChaseBlock = 1024;
inline constexpr int kChaseUnroll = 16;

/// The table is a ring of nodes, each `hop` nodes after the last. Entry w of a node holds the index
/// of entry w of the next.
struct ChaseJob {
  std::uint32_t nodes = 0;
  std::uint32_t node_entries = 0;
  std::uint32_t hop = 0;
  std::uint32_t distinct = 1;    // lane l follows entry l % distinct
  std::uint32_t warm_nodes = 0;  // read once by the whole block, in the order of the ring
  std::uint32_t warm_steps = 0;  // untimed; a multiple of kChaseUnroll, like `steps`
  std::uint32_t steps = 0;
  std::uint64_t* checksums = nullptr;  // one per thread
  BlockSpan* span = nullptr;
};

}  // namespace readpath
