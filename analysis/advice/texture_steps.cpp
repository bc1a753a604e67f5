#include "texture_steps.hpp"

#include <algorithm>
#include <span>

namespace readpath {
namespace {

constexpr std::size_t kQuad = 4;
constexpr std::size_t kLineBytes = 128;
constexpr std::size_t kSectorBytes = 32;
constexpr std::size_t kTagBanks = 4;

using Addresses = std::span<const std::size_t>;

int deepest_bank(Addresses lanes, std::size_t unit_bytes, std::size_t banks) {
  std::array<int, kWarpSize> depth{};
  int deepest = 0;
  for (auto lane = lanes.begin(); lane != lanes.end(); ++lane) {
    const std::size_t unit = *lane / unit_bytes;
    const auto is_same = [&](std::size_t other) { return other - unit * unit_bytes < unit_bytes; };
    if (std::none_of(lanes.begin(), lane, is_same))
      deepest = std::max(deepest, ++depth[unit % banks]);
  }
  return deepest;
}

int tag_steps(Addresses lanes) { return deepest_bank(lanes, kLineBytes, kTagBanks); }

// Two neighbours cannot take the same 8 bytes of the two halves of a sector, in any lines.
bool neighbours_contend(Addresses lanes) {
  for (std::size_t lane = 0; lane < lanes.size(); lane += 2) {
    if ((lanes[lane] ^ lanes[lane + 1]) % kLineBytes / 8 * 8 == kSectorBytes / 2) return true;
  }
  return false;
}

int steps_of_two_quads(Element element, Addresses lanes) {
  const Addresses first = lanes.first(kQuad);
  const Addresses second = lanes.last(kQuad);
  const std::size_t word = std::max<std::size_t>(element.bytes, 4);
  const auto data_steps = [word](Addresses some, std::size_t row_bytes) {
    return deepest_bank(some, word, row_bytes / word);
  };
  if (element.bytes > 8) {
    return std::max(tag_steps(first), data_steps(first, kLineBytes)) +
           std::max(tag_steps(second), data_steps(second, kLineBytes));
  }
  if (!neighbours_contend(lanes) && tag_steps(lanes) == 1 && data_steps(lanes, kLineBytes / 2) == 1)
    return 1;
  return std::max(tag_steps(first) + tag_steps(second), data_steps(lanes, kLineBytes));
}

}  // namespace

int texture_steps(Element element, const WarpIndices& indices) {
  std::array<std::size_t, kWarpSize> addresses{};
  for (std::size_t lane = 0; lane < indices.size(); ++lane)
    addresses[lane] = indices[lane] * element.bytes;
  int steps = 0;
  for (std::size_t first = 0; first < addresses.size(); first += 2 * kQuad) {
    steps += steps_of_two_quads(element, Addresses(addresses).subspan(first, 2 * kQuad));
  }
  return steps;
}

}  // namespace readpath
