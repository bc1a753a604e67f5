#include "prices.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include <readpath/analysis/ranking.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/model/errors.hpp>

#include "cost_model/demand.hpp"
#include "findings/local_copies.hpp"

namespace readpath::scan {
namespace {

// Sizes are priced to within a sixteenth, which bounds the work for a module of many tables.
std::int64_t rounded_up(std::int64_t count) {
  const int dropped =
      std::max(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))) - 5, 0);
  return (count + (std::int64_t{1} << dropped) - 1) >> dropped << dropped;
}

// Each lane reads where it likes.
Access scattered_access(int width, std::int64_t span) {
  width = std::min(width, 16);
  span = std::min<std::int64_t>(span, kConstantBytes);
  return {
      {static_cast<std::size_t>(width)}, std::max<std::int64_t>(span / width, 1), Pattern::random};
}

}  // namespace

// Fitting the model is slow, so one fit serves all findings.
Prices::Prices(const Run& run, std::string source, const std::vector<Finding>& findings)
    : run_(run), source_(std::move(source)) {
  std::vector<Access> accesses;
  for (const Finding& finding : findings) {
    if (finding.kind != Finding::per_lane_constant) continue;
    accesses.push_back(scattered_access(finding.width, rounded_up(finding.span)));
  }
  try {
    if (!accesses.empty()) hardware_ = calibrate(run_, source_, accesses);
  } catch (const InputError& error) {
    unfitted_ = error.what();
  }
}

Price Prices::of(const Finding& finding, ptx::Space space) {
  const std::int64_t span = rounded_up(finding.span);
  const auto [entry, added] = known_.try_emplace({finding.kind, space, finding.width, span});
  Price& price = entry->second;
  if (!added) return price;
  switch (finding.kind) {
    case Finding::per_lane_constant:
      return price = per_lane(finding.width, span);
    case Finding::loop_counter:
      return price =
                 loop_counter(space == ptx::Space::argument ? Path::param : Path::constant, span);
    case Finding::local_copy:
      return price = local_copy(span);
    case Finding::local_array:
      return price = {.lacking = "the cost depends on how often the array is used"};
    default:
      return price = plain_load();
  }
}

Price Prices::lacks(std::string_view what, std::string_view suite) const {
  return {.lacking = fmt::format(
              "{} lacks steady measurements of {}, which `readpath run --suite {}` makes", source_,
              what, suite)};
}

std::optional<double> Prices::cycles_of(const CaseId& id) const {
  for (const CaseResult& result : run_.cases) {
    if (result.id.path != id.path || result.id.params != id.params) continue;
    if (result.id.suite != id.suite || result.id.pattern != id.pattern) continue;
    if (is_firm(result, Metric::cycles) && result.cycles->median > 0) return result.cycles->median;
  }
  return std::nullopt;
}

// From all lanes walking the table together, to each reading where it likes.
Price Prices::per_lane(int width, std::int64_t span) const {
  if (!unfitted_.empty()) return {.lacking = unfitted_};
  const auto cycles = [&](const Profile& profile, Path path) {
    return price(profile, Demand(profile, path), hardware_).cycles;
  };
  Access access = scattered_access(width, span);
  const Profile scattered(access);
  access.pattern = Pattern::sequential;
  const double most = cycles(scattered, Path::constant);
  const double least = std::min(most, cycles(Profile(access), Path::constant));
  const double cured = cycles(scattered, Path::ldg);
  return {least, most, cured, most / cured, access.bytes()};
}

// The cost steps up where the cache ends, and only a table below that step is cleared. Past it,
// what a miss costs depends on how far the warps are apart, so a low figure clears nothing.
Price Prices::loop_counter(Path path, std::int64_t span) const {
  std::map<std::int64_t, Price> measured;
  for (const CaseResult& result : run_.cases) {
    CaseId id = result.id;
    if (id.suite != "read" || id.path != name_of(path) || !id.has(key::kLoop)) continue;
    const std::int64_t bytes = id.get(key::kBytes);
    id.params = {key::kElement("u32"), key::kBytes(bytes), key::kLoop("counter")};
    const auto written = cycles_of(id);
    id.path = name_of(Path::constant_indexed);
    if (const auto cured = cycles_of(id); written && cured) {
      measured[bytes] = {std::nullopt, written, cured, *written / *cured, bytes};
    }
  }
  const auto step = std::adjacent_find(measured.begin(), measured.end(), [](auto& a, auto& b) {
    return *b.second.most >= kWorthTelling * *a.second.most;
  });
  if (step != measured.end() && span <= step->first) return {.slowdown = 1};
  const auto slow = [](const auto& entry) { return *entry->second.slowdown >= kWorthTelling; };
  const auto above = measured.lower_bound(span);
  if (above != measured.end() && slow(above) && above->first < 2 * span) return above->second;
  if (above != measured.begin() && slow(std::prev(above))) return std::prev(above)->second;
  if (step != measured.end()) {
    return {.lacking = fmt::format("{} shows that this cache ends at {} B, but little cost at "
                                   "this size; warps that drift apart miss more often",
                                   source_, step->first)};
  }
  return lacks("reads at the loop counter in tables of such sizes", "read");
}

Price Prices::local_copy(std::int64_t bytes) const {
  constexpr double kFarthestSize = 3;  // times as large or as small
  const auto distance = [&](std::int64_t size) {
    return std::abs(std::log(static_cast<double>(size) / static_cast<double>(bytes)));
  };
  Price price = lacks("a copy of about this size", "argument --bytes SIZE");
  for (const LocalCopy& copy : find_local_copies(group_cases(run_))) {
    const std::int64_t size = copy.id.get(key::kBytes);
    if (distance(size) > std::log(kFarthestSize)) continue;
    if (copy.slowdown && (!price.slowdown || distance(size) < distance(price.bytes))) {
      price = {.slowdown = copy.slowdown, .bytes = size};
    }
  }
  return price;
}

// A pointer's extent is not known, so this is the price of a small table.
Price Prices::plain_load() const {
  constexpr std::int64_t kBytes = 1024;
  CaseId id{"read", name_of(Path::global), "random", {key::kElement("u32"), key::kBytes(kBytes)}};
  const auto written = cycles_of(id);
  id.path = name_of(Path::ldg);
  const auto cured = cycles_of(id);
  if (!written || !cured) return lacks("global and ldg", "read");
  return {std::nullopt, written, cured, *written / *cured, kBytes};
}

}  // namespace readpath::scan
