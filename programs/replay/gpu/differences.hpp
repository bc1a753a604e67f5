// Kernels that go through a launch's memory, with the survey's map of what it touched.
#pragma once

#include <cstdint>
#include <vector>

#include "programs/ptx/survey/difference.hpp"

namespace readpath::programs {

/// Two copies of one piece of memory, as device addresses.
struct Copies {
  std::uint64_t first = 0, second = 0;
  std::uint64_t bytes = 0;
  std::uint64_t touched = 0;  // the map,
  std::uint64_t at = 0;       // and which of its bytes is the piece's first
};

using ptx::Difference;

/// One for each.
std::vector<Difference> compare(const std::vector<Copies>& pieces);

inline constexpr std::uint64_t kStretchBytes = 1 << 16;
enum Use : std::uint32_t { kIsWritten = 1, kFeedsBack = 2 };

/// For each stretch of a piece before and after the launch: whether the launch wrote there, and
/// whether a second launch may read what it wrote.
std::vector<std::uint32_t> uses_of(const Copies& before_and_after);

/// In the first copy, spoils each byte that the launch writes and never reads.
void spoil_outputs(const Copies& before_and_after);

}  // namespace readpath::programs
