// A set of addresses, kept as disjoint ranges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace readpath::capture {

struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  std::uint64_t bytes() const { return end - begin; }
  bool operator==(const Range&) const = default;
};

/// The unit in which part of an allocation is captured, and the least that a GPU maps.
inline constexpr std::uint64_t kPageBytes = std::uint64_t{2} << 20;

inline Range whole_pages(Range range, std::uint64_t page = kPageBytes) {
  return {range.begin / page * page, (range.end + page - 1) / page * page};
}

class Ranges {
 public:
  /// Ranges that overlap or touch become one.
  void add(Range range) {
    if (range.begin >= range.end) return;
    auto next = begins_.lower_bound(range.begin);
    while (next != begins_.end() && next->second <= range.end) {
      range = {std::min(range.begin, next->second), std::max(range.end, next->first)};
      next = begins_.erase(next);
    }
    begins_[range.end] = range.begin;
  }

  std::optional<Range> around(std::uint64_t address) const {
    const auto found = begins_.upper_bound(address);
    if (found == begins_.end() || found->second > address) return std::nullopt;
    return Range{found->second, found->first};
  }

  /// From the first address to the last.
  Range hull() const {
    return begins_.empty() ? Range{} : Range{begins_.begin()->second, begins_.rbegin()->first};
  }

  /// The parts of `range` that are in the set.
  std::vector<Range> inside(Range range = {0, UINT64_MAX}) const {
    std::vector<Range> parts;
    for (auto next = begins_.upper_bound(range.begin);
         next != begins_.end() && next->second < range.end; ++next) {
      parts.push_back({std::max(range.begin, next->second), std::min(range.end, next->first)});
    }
    return parts;
  }

  /// The parts of `range` that are not.
  std::vector<Range> outside(Range range) const {
    std::vector<Range> parts;
    for (const Range& part : inside(range)) {
      if (part.begin > range.begin) parts.push_back({range.begin, part.begin});
      range.begin = part.end;
    }
    if (range.begin < range.end) parts.push_back(range);
    return parts;
  }

 private:
  std::map<std::uint64_t, std::uint64_t> begins_;  // by their ends
};

}  // namespace readpath::capture
