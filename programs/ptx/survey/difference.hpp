#pragma once

#include <cstdint>

namespace readpath::ptx {

/// Between two runs' memory. The survey tells which values are floating-point atomic sums.
struct Difference {
  std::uint64_t bytes = 0;  // outside those sums
  std::uint64_t sums = 0;
  double largest = 0;  // of a sum; infinite if only one of the two is a number
  bool has_sums = false;

  bool none() const { return bytes == 0 && sums == 0; }
};

}  // namespace readpath::ptx
