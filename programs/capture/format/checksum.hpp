// The checksum of the capture's format. It notices damage, at the speed of memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace readpath::capture {

/// Blocks are read, written and summed in chunks of this size.
inline constexpr std::size_t kChunkBytes = std::size_t{4} << 20;

/// Never 0. `so_far` is the sum of the chunks before this one.
std::uint64_t checksum(std::string_view bytes, std::uint64_t so_far = 0);

}  // namespace readpath::capture
