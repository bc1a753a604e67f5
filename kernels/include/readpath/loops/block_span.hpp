#pragma once

#include <cstdint>

namespace readpath {

/// When a block worked, on the cycle counter of the SM that ran it.
struct BlockSpan {
  std::int64_t start;
  std::int64_t stop;
  std::int64_t sm;
};

}  // namespace readpath
