#include <algorithm>
#include <bit>

#include "programs/ptx/survey/survey.hpp"

namespace readpath::ptx {

int log2_of_first_samples(std::size_t probes) {
  return std::clamp(9 - static_cast<int>(std::bit_width(probes)), 1, 6);
}

std::uint32_t sample_room(std::size_t probes) {
  // Each doubling of a tally's reads adds half as many samples as it began with.
  const std::size_t first = probes * kTalliesPerProbe << log2_of_first_samples(probes);
  return static_cast<std::uint32_t>(std::clamp<std::size_t>(16 * first, 1, 1 << 19));
}

std::vector<ProbeReads> gather(const std::vector<Probe>& probes, const std::vector<Tally>& tallies,
                               const std::vector<SampledRead>& samples) {
  std::vector<ProbeReads> all;
  for (const Probe& probe : probes) {
    ProbeReads seen{probe, 0, {INT64_MAX, INT64_MIN}};
    for (std::size_t i = 0; i < kTalliesPerProbe; ++i) {
      const Tally& tally = tallies.at(all.size() * kTalliesPerProbe + i);
      if (tally.reads == 0) continue;
      seen.reads += tally.reads;
      seen.offsets = {std::min(seen.offsets.low, tally.low),
                      std::max(seen.offsets.high, tally.high)};
      const std::uint64_t doublings = (tally.reads - 1) >> log2_of_first_samples(probes.size());
      seen.level = std::clamp(static_cast<int>(std::bit_width(doublings)), seen.level, 31);
    }
    all.push_back(seen);
  }
  for (const SampledRead& sample : samples) all.at(sample.probe).samples.push_back(sample);
  return all;
}

std::vector<SampledRead> fair_samples(const std::vector<const ProbeReads*>& probes) {
  constexpr std::size_t kFewest = 16;
  int level = 0;
  for (const ProbeReads* probe : probes) level = std::max(level, probe->level);
  for (;; --level) {
    std::vector<SampledRead> kept;
    for (const ProbeReads* probe : probes) {
      for (const SampledRead& sample : probe->samples) {
        if (std::countr_zero(sample.ticket) >= level) kept.push_back(sample);
      }
    }
    if (kept.size() >= kFewest || level == 0) return kept;
  }
}

}  // namespace readpath::ptx
