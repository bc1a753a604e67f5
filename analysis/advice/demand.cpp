#include "demand.hpp"

#include <readpath/model/passes.hpp>
#include <readpath/model/sampling.hpp>

#include "tag_stage.hpp"

namespace readpath {
namespace {

constexpr std::int64_t kLeastConstantCacheBytes = 2048;

}  // namespace

Profile::Profile(const Access& table, std::size_t sample_size) : access(table) {
  if (access.pattern == Pattern::fixed) access.pattern = Pattern::sequential;
  sample = sample_reads(access, sample_size);
  lines = footprint_of(access, sample, kL1Lines);
  bursts = footprint_of(access, sample, kBurstLines);
}

Demand::Demand(const Profile& profile, Path through)
    : path(through), passes(predict_passes(through, profile.access.element, profile.sample)) {
  if (is_staged(path) || uses_constant_cache(path)) return;
  const auto steps = path == Path::texture ? texture_lookups : load_lookups;
  for (const WarpIndices& read : profile.sample) lookups += steps(profile.access.element, read);
  lookups /= static_cast<double>(profile.sample.size());
}

bool may_miss_constant_cache(const Access& access) {
  return access.bytes() > kLeastConstantCacheBytes;
}

bool may_miss_l1(const Access& access, const Gpu& gpu) {
  return access.bytes() > gpu.shared_bytes_per_sm / 4 * 3;
}

bool may_miss_l2(const Access& access, const Gpu& gpu) { return access.bytes() > gpu.l2_bytes / 3; }

}  // namespace readpath
