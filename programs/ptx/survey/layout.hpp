// What an instrumented kernel leaves in memory. Needs nothing else, so that device code may use it.
#pragma once

#include <cstdint>

namespace readpath::ptx {

/// Each probe has this many tallies, so that SMs seldom wait for one another.
inline constexpr std::uint32_t kTalliesPerProbe = 32;

struct alignas(32) Tally {
  std::int64_t low = INT64_MAX, high = INT64_MIN;  // offsets in the table
  std::uint64_t reads = 0;                         // warp-wide
};

/// One warp-wide read. A tally keeps all of its first 2^k reads, half of the next 2^k, a quarter of
/// twice as many, and so on: those whose ticket ends in enough zeros.
struct SampledRead {
  std::uint32_t probe, lanes, ticket, unused;
  std::int32_t offsets[32];  // of the lanes whose bit is set
};

/// The map of touched memory has a 64-bit word for 16 bytes, in which these say where their bits
/// start. The first two have one for each byte, and the sums one for each two.
enum Touch {
  kRead = 0,
  kWritten = 16,
  kFloatSum = 32,
  kDoubleSum = 40,
  kHalfSum = 48,
  kBfloatSum = 56
};
inline constexpr std::uint64_t kBytesPerTouchWord = 16;

}  // namespace readpath::ptx
