#include "setups.hpp"

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>

namespace readpath::claims {
namespace {

Setups by_size(const std::string& before, const Numbers& bytes, const std::string& after = "") {
  Setups setups;
  for (const std::int64_t size : bytes) {
    setups.push_back({fmt::format("{}/bytes:{}{}", before, size, after), format_size(size)});
  }
  return setups;
}

}  // namespace

Setups reads(const std::string& pattern, const Numbers& bytes) {
  return by_size(fmt::format("read/*/{}/element:{}", pattern, pattern == "fixed" ? "f32" : "u32"),
                 bytes);
}

Setups fixed_reads() { return reads("fixed", {1024, 256, 4000}); }
Setups uniform_reads() { return reads("uniform", {1024, 128, 16}); }
Setups random_reads() { return reads("random", {1024, 128, 2048}); }

Setups divergent_reads(const Numbers& distinct) {
  Setups setups;
  for (const std::int64_t count : distinct) {
    setups.push_back(
        {fmt::format("read/*/divergent/element:u32/bytes:1024/distinct:{}/stride:1", count),
         fmt::format("{} addresses", count)});
  }
  return setups;
}

Setups latencies(const Numbers& bytes) { return by_size("latency/*/uniform/element:u32", bytes); }

Setups reuses(const std::string& pattern, const std::string& cache, const Numbers& reads) {
  Setups setups;
  for (const std::int64_t count : reads) {
    setups.push_back({fmt::format("reuse/*/{}/bytes:1024/reads:{}/cache:{}", pattern, count, cache),
                      fmt::format("{} a thread, {}", counted(count, pattern + " read"), cache)});
  }
  return setups;
}

Setups filters(const Numbers& radii) {
  Setups setups;
  for (const std::int64_t radius : radii) {
    setups.push_back({fmt::format("convolution/*/sequential/filter:2d/radius:{}/image:{}", radius,
                                  radius <= 15 ? 2048 : 1024),
                      fmt::format("{0}×{0}", 2 * radius + 1)});
  }
  return setups;
}

Setups separable_filters() {
  Setups setups;
  for (const int radius : {4, 24}) {
    setups.push_back(
        {fmt::format("convolution/*/sequential/filter:separable/radius:{}/image:2048", radius),
         fmt::format("separable, {} taps", 2 * radius + 1)});
  }
  return setups;
}

Setups long_lookups() { return by_size("advice/*/uniform", {1024, 256}, "/reads:4096"); }

Setups short_launches() {
  const std::string group = "advice/*/uniform/bytes:200/reads:8";
  return {{group, "on the GPU alone"},
          {group + "/launches:32", "32 in a row"},
          {group + "/launches:256", "256 in a row"}};
}

Setups cases_of(Setups groups, const std::string& contender) {
  for (Setup& setup : groups) setup.name = case_in(setup.name, contender);
  return groups;
}

Setups operator+(Setups first, const Setups& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace readpath::claims
