#include "setups.hpp"

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>

namespace readpath::claims {
namespace {

Setups by_size(const std::string& suite, const std::string& pattern, const Params& before,
               const Numbers& bytes, const Params& after = {}) {
  Setups setups;
  for (const std::int64_t size : bytes) {
    Params keys = before;
    keys.push_back(key::kBytes(size));
    keys.insert(keys.end(), after.begin(), after.end());
    setups.push_back({group(suite, pattern, keys), format_size(size)});
  }
  return setups;
}

std::string filter(const char* kind, std::int64_t radius, std::int64_t image) {
  return group("convolution", "sequential",
               {key::kFilter(kind), key::kRadius(radius), key::kImage(image)});
}

}  // namespace

std::string group(const std::string& suite, const std::string& pattern, const Params& keys) {
  return CaseId{suite, "*", pattern, keys}.name();
}

Setups reads(const std::string& pattern, const Numbers& bytes) {
  return by_size("read", pattern, {key::kElement(pattern == "fixed" ? "f32" : "u32")}, bytes);
}

Setups fixed_reads() { return reads("fixed", {1024, 256, 4000}); }
Setups uniform_reads() { return reads("uniform", {1024, 128, 16}); }
Setups random_reads() { return reads("random", {1024, 128, 2048}); }

Pairing at_loop_counter(std::int64_t bytes, const std::string& first, const std::string& second) {
  return pairings(
      by_size("read", "sequential", {key::kElement("u32")}, {bytes}, {key::kLoop("counter")}),
      first, second)[0];
}

Setups divergent_reads(const Numbers& distinct) {
  Setups setups;
  for (const std::int64_t count : distinct) {
    setups.push_back(
        {group("read", "divergent",
               {key::kElement("u32"), key::kBytes(1024), key::kDistinct(count), key::kStride(1)}),
         fmt::format("{} addresses", count)});
  }
  return setups;
}

Setups latencies(const Numbers& bytes) {
  return by_size("latency", "uniform", {key::kElement("u32")}, bytes);
}

Setups reuses(const std::string& pattern, const std::string& cache, const Numbers& reads) {
  Setups setups;
  for (const std::int64_t count : reads) {
    setups.push_back(
        {group("reuse", pattern, {key::kBytes(1024), key::kReads(count), key::kCache(cache)}),
         fmt::format("{} a thread, {}", counted(count, pattern + " read"), cache)});
  }
  return setups;
}

Setups filters(const Numbers& radii) {
  Setups setups;
  for (const std::int64_t radius : radii) {
    setups.push_back(
        {filter("2d", radius, radius <= 15 ? 2048 : 1024), fmt::format("{0}×{0}", 2 * radius + 1)});
  }
  return setups;
}

Setups separable_filters() {
  Setups setups;
  for (const int radius : {4, 24}) {
    setups.push_back(
        {filter("separable", radius, 2048), fmt::format("separable, {} taps", 2 * radius + 1)});
  }
  return setups;
}

Setups long_lookups() { return by_size("advice", "uniform", {}, {1024, 256}, {key::kReads(4096)}); }

Setups short_launches() {
  const Params alone = {key::kBytes(200), key::kReads(8)};
  Setups setups = {{group("advice", "uniform", alone), "on the GPU alone"}};
  for (const int count : {32, 256}) {
    setups.push_back({group("advice", "uniform", {alone[0], alone[1], key::kLaunches(count)}),
                      fmt::format("{} in a row", count)});
  }
  return setups;
}

Setups beyond_one_sm(const Numbers& bytes) {
  return by_size("advice", "random", {}, bytes, {key::kReads(512)});
}

Setups beside_stream(std::int64_t bytes, const Numbers& stream_bits) {
  Setups setups;
  for (const std::int64_t bits : stream_bits) {
    setups.push_back({group("advice", "random", {key::kBytes(bytes), key::kStreamBits(bits)}),
                      fmt::format("{}, {} B streamed a read", format_size(bytes), bits / 8)});
  }
  return setups;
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
