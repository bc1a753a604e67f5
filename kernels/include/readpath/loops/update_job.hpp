#pragma once

#include <cstdint>

#include <readpath/loops/index_plan.hpp>

namespace readpath {

inline constexpr std::uint32_t kUpdateWarps = 8;
inline constexpr std::uint32_t kUpdateBlock = kUpdateWarps * kWarpSize;

struct UpdateJob {
  std::uint32_t entries = 0;
  std::uint32_t* hashes = nullptr;  // one per thread, carried from launch to launch
};

/// The warps spread from the first entry to the last, so that a short copy shows.
READPATH_ANYWHERE std::uint32_t probed_entry(std::uint32_t entries, std::uint32_t warp) {
  return (entries - 1) * warp / (kUpdateWarps - 1);
}

/// One-to-one in both arguments, so that one stale word changes every later hash.
READPATH_ANYWHERE std::uint32_t next_hash(std::uint32_t hash, std::uint32_t word) {
  return scramble(hash) + word;
}

}  // namespace readpath
