#include "tag_stage.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace readpath {
namespace {

constexpr std::size_t kLineBytes = 128;
constexpr std::size_t kTagBanks = 4;
constexpr std::size_t kQuad = 4;

using Lanes = std::span<const std::uint32_t>;

// The real hash is not published. This one spreads neighbours, and strides of any power of two.
std::size_t tag_bank(std::size_t line) {
  constexpr std::size_t kEvenBits = 0x5555555555555555;
  return std::popcount(line & kEvenBits) % 2 + std::popcount(line & ~kEvenBits) % 2 * 2;
}

struct Lookup {
  int lines = 0;
  int steps = 0;
};

Lookup look_up(Element element, Lanes lanes) {
  std::array<std::size_t, kWarpSize> seen{};
  std::array<int, kTagBanks> depth{};
  Lookup lookup;
  for (const std::uint32_t index : lanes) {
    const std::size_t line = index * element.bytes / kLineBytes;
    if (std::count(seen.begin(), seen.begin() + lookup.lines, line) != 0) continue;
    seen[lookup.lines++] = line;
    lookup.steps = std::max(lookup.steps, ++depth[tag_bank(line)]);
  }
  return lookup;
}

}  // namespace

int load_lookups(Element element, const WarpIndices& indices) {
  return look_up(element, indices).steps;
}

int texture_lookups(Element element, const WarpIndices& indices) {
  int steps = 0;
  for (std::size_t first = 0; first < indices.size(); first += 2 * kQuad) {
    const Lanes pair = Lanes(indices).subspan(first, 2 * kQuad);
    steps += look_up(element, pair).lines == 1 ? 1
                                               : look_up(element, pair.first(kQuad)).steps +
                                                     look_up(element, pair.last(kQuad)).steps;
  }
  return steps;
}

}  // namespace readpath
