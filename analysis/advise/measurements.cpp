#include "measurements.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <readpath/analysis/ranking.hpp>

namespace readpath {
namespace {

// An issue-bound figure is still what the loop costs, which the model has a term for.
bool is_usable(const CaseResult& result) {
  const auto harmless = [](const std::string& name) {
    return name == flag::kIssueBound || name == flag::kFewSamples;
  };
  return figure_of(result, Metric::cycles) && result.cycles->median > 0 && result.verified &&
         std::all_of(result.flags.begin(), result.flags.end(), harmless);
}

std::optional<Access> plain_access(const CaseId& id) {
  try {
    const Access access = access_of(id);
    const bool plain = access.block == kDefaultBlock && access.member_bytes == 0 &&
                       as_words(access).loads == 1 &&
                       params_of(access).size() == id.params.size() && !why_impossible(access);
    return plain ? std::optional(access) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // a later version's pattern or element
  }
}

}  // namespace

std::vector<Measurement> measurements(const Run& run, const std::string& suite, Path path,
                                      const std::function<bool(const Access&)>& wanted) {
  std::vector<Measurement> found;
  std::set<std::string> groups;
  // global reads as ldg does, so it can stand in where ldg's case is flagged.
  for (const std::string& path_name :
       {name_of(path), path == Path::ldg ? name_of(Path::global) : ""}) {
    for (const CaseResult& result : run.cases) {
      if (result.id.suite != suite || result.id.path != path_name || !is_usable(result)) continue;
      const std::optional<Access> access = plain_access(result.id);
      if (access && wanted(*access) && groups.insert(result.id.group_name()).second) {
        found.push_back({*access, result.cycles->median});
      }
    }
  }
  return found;
}

std::optional<double> cycles_at(std::vector<Measurement> curve, std::int64_t bytes) {
  if (curve.empty()) return std::nullopt;
  const auto size = [](const Measurement& one) { return one.access.bytes(); };
  std::ranges::sort(curve, {}, size);
  const auto above = std::ranges::lower_bound(curve, bytes, {}, size);
  if (above == curve.begin()) return above->cycles;
  const Measurement& below = *std::prev(above);
  if (above == curve.end()) return below.cycles;
  const auto octaves = [&](std::int64_t to) {
    return std::log2(static_cast<double>(to) / static_cast<double>(size(below)));
  };
  return std::lerp(below.cycles, above->cycles, octaves(bytes) / octaves(size(*above)));
}

InputError lacks(const std::string& source, const std::string& what) {
  return InputError{source + ": cannot predict from this run, as it lacks " + what +
                    "; `readpath run --suite read,latency,update`, without --quick, makes one "
                    "that serves"};
}

void require_sizes(const Gpu& gpu, const std::string& source) {
  constexpr std::int64_t kMostOnAnSm = 1 << 30;
  const auto is_size = [](std::int64_t size) { return size > 0 && size <= kMostOnAnSm; };
  if (!is_size(gpu.sms) || !is_size(gpu.threads_per_sm) || !is_size(gpu.shared_bytes_per_sm) ||
      !is_size(gpu.shared_bytes_per_block) || gpu.l2_bytes <= 0 || gpu.texels <= 0 ||
      !(gpu.clock_mhz > 0)) {
    throw lacks(source, "the sizes or the clock of its GPU");
  }
}

}  // namespace readpath
