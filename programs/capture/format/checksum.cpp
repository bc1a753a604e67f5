#include "checksum.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace readpath::capture {

std::uint64_t checksum(std::string_view bytes, std::uint64_t so_far) {
  const auto mix = [](std::uint64_t sum, std::uint64_t word) {
    return std::rotl((sum ^ word) * 0x9e3779b97f4a7c15, 29);
  };
  std::array<std::uint64_t, 4> sums = {1, 2, 3, 4};  // four, so that their multiplications overlap
  std::array<std::uint64_t, 4> words{};
  for (std::size_t at = 0; at < bytes.size(); at += sizeof words) {
    if (bytes.size() - at >= sizeof words) {
      std::memcpy(words.data(), bytes.data() + at, sizeof words);
    } else {
      words = {};
      std::memcpy(words.data(), bytes.data() + at, bytes.size() - at);
    }
    sums = {mix(sums[0], words[0]), mix(sums[1], words[1]), mix(sums[2], words[2]),
            mix(sums[3], words[3])};
  }
  std::uint64_t total = mix(so_far, bytes.size());
  for (const std::uint64_t sum : sums) total = mix(total, sum);
  return std::max<std::uint64_t>(total, 1);
}

}  // namespace readpath::capture
