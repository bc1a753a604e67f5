#include "weighing.hpp"

#include <cmath>

#include "gain.hpp"
#include "output_check.hpp"

namespace readpath::programs {
namespace {

constexpr std::size_t kMachineCodeEntrant = 1;

double weight_of(std::uint64_t count) { return std::max(static_cast<double>(count), 1.0); }

// `share` is the new launch's part of all so far.
void blend(Estimate& mean, const Estimate& more, double share) {
  mean = {std::lerp(mean.median, more.median, share), std::lerp(mean.low, more.low, share),
          std::lerp(mean.high, more.high, share)};
}

// One launch that proves the output is enough, where the others merely change nothing.
Standing worse_of(const Standing& first, const Standing& second) {
  if (first.kind == Standing::changes_nothing) return second;
  return second.kind > first.kind && second.kind != Standing::changes_nothing ? second : first;
}

}  // namespace

void weigh_in(KernelRecord& record, const capture::Launch& launch, const LaunchTrial& trial) {
  const bool is_first = record.launches.empty();
  record.launches.push_back(
      {launch.number, launch.shape, launch.count, launch.time_ns, trial.is_cold()});
  double weights = 0;
  for (const LaunchRecord& one : record.launches) weights += weight_of(one.count);
  const double weight = weight_of(launch.count);

  const std::vector<Entrant>& entrants = trial.entrants();
  const Estimate& compiled_here = entrants[0].variant.time_ns;
  const VariantRecord& own = entrants[kMachineCodeEntrant].variant;
  const bool has_own = own.time_ns.median > 0;
  if (has_own || !is_first) {
    blend(record.machine_code_ns, has_own ? own.time_ns : compiled_here, weight / weights);
  }
  const double original_ns =
      has_own ? std::min(own.time_ns.median, compiled_here.median) : compiled_here.median;
  const double program_ns = launch.time_ns > 0 ? launch.time_ns / weight : original_ns;
  record.tolerance = std::max(record.tolerance, tolerance_of(trial.baseline()));

  for (std::size_t i = 0, k = 0; i < entrants.size(); ++i) {
    if (i == kMachineCodeEntrant) continue;
    const VariantRecord& now = entrants[i].variant;
    if (is_first) record.variants.push_back(now.given_up(now.standing));
    VariantRecord& sum = record.variants.at(k++);
    sum.standing = worse_of(sum.standing, now.standing);
    if (!sum.standing.runs()) {
      sum = sum.given_up(sum.standing);
      continue;
    }
    blend(sum.time_ns, now.time_ns, weight / weights);
    if (i > 0) {
      sum.saving_ns +=
          weight * (program_ns - predicted_ns(program_ns, original_ns, now.time_ns.median));
    }
    for (const std::string& flag : now.flags) {
      // Only a variant that has plainly lost in this launch gets few, and may win by the others.
      if ((is_first || flag != flag::kFewSamples) && !carries(sum, flag)) sum.flags.push_back(flag);
    }
  }
}

double unreplayed_ns(const KernelRecord& record) {
  double ns = record.time_ns;
  for (const LaunchRecord& launch : record.launches) ns -= launch.time_ns;
  return std::max(ns, 0.0);
}

}  // namespace readpath::programs
