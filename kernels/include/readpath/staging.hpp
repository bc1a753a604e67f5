// How a block copies a table into shared memory. Needs no CUDA: `advise` prices the same choice.
#pragma once

#include <readpath/path.hpp>

namespace readpath {

enum class Staging {
  wide,           // a thread loads and stores 16 bytes at a time
  async,          // cp.async: the same chunks, all on their way at once
  async_from_l2,  // the same past L1, whose bandwidth a copy through it uses twice
  bulk,           // one cp.async.bulk, which leaves the load unit to other blocks' reads
};

inline constexpr unsigned kChunkBytes = 16;

/// Up to two chunks a thread, starting any other copy costs more than it saves.
READPATH_ANYWHERE constexpr bool is_short_copy(unsigned chunks, unsigned threads) {
  return chunks <= 2 * threads;
}

/// For a smaller table, all SMs would queue at the same few slices of L2.
READPATH_ANYWHERE constexpr bool suits_l2(unsigned chunks) {
  return chunks >= (16 << 10) / kChunkBytes;
}

/// A bulk copy's barriers are dear in a large block, and where no second block fits the SM.
READPATH_ANYWHERE constexpr bool suits_bulk_copy(unsigned chunks, unsigned threads) {
  return threads >= 2 * kWarpSize && threads <= (chunks <= (96 << 10) / kChunkBytes ? 256 : 128);
}

/// The way that Shared takes. `architecture` is 90 for sm_90.
constexpr Staging staging_for(unsigned chunks, unsigned threads, int architecture) {
  if (architecture < 80 || is_short_copy(chunks, threads)) return Staging::wide;
  if (architecture < 90 || !suits_l2(chunks)) return Staging::async;
  return suits_bulk_copy(chunks, threads) ? Staging::bulk : Staging::async_from_l2;
}

}  // namespace readpath
