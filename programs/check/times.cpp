#include "times.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace readpath::programs {
namespace {

constexpr double kNoiseShare = 0.03;
constexpr double kNoiseNs = 5000;
constexpr double kNoiseOfLaunchNs = 64;  // two ticks of the GPU's timer
// A launch that `try` paused finds other caches and clocks. It also runs alone, while launches that
// overlap each take longer, and so does the next one.
constexpr double kNoiseOfPause = 0.25;
constexpr double kNoiseOfPauseAmongStreams = 2;

std::map<std::string, std::uint64_t> launches_by_name(const Observation& run) {
  std::map<std::string, std::uint64_t> launches;
  for (const KernelTime& kernel : run.kernels) launches[kernel.name] = kernel.launches;
  return launches;
}

bool varies_in_length(const Witness& witness) {
  const auto is_cut = [](const Observation& run) { return run.stopped || run.lacks_times; };
  return std::ranges::any_of(witness.runs, is_cut) ||
         launches_by_name(witness.runs.front()) != launches_by_name(witness.runs.back());
}

std::vector<KernelChange> kernel_changes(const Observation& then, const Observation& now,
                                         bool scaled) {
  std::map<std::string, KernelChange> by_name;
  for (const KernelTime& kernel : then.kernels) {
    by_name[kernel.name] = {kernel.name, kernel.launches, 0, kernel.ns};
  }
  for (const KernelTime& kernel : now.kernels) {
    KernelChange& change = by_name[kernel.name];
    change = {kernel.name, change.launches_before, kernel.launches, change.before_ns, kernel.ns};
  }
  std::vector<KernelChange> changes;
  for (auto& [name, change] : by_name) {
    if (change.launches_before + change.launches_after == 0) continue;
    if (scaled && change.launches_before > 0) {
      change.before_ns *=
          static_cast<double>(change.launches_after) / static_cast<double>(change.launches_before);
    }
    changes.push_back(change);
  }
  std::ranges::stable_sort(changes, std::greater(), [](const KernelChange& one) {
    return std::max(one.before_ns, one.after_ns);
  });
  return changes;
}

double noise_of(const Observation& run) {
  const double of_pause = run.several_streams ? kNoiseOfPauseAmongStreams : kNoiseOfPause;
  double ns = kNoiseShare * run.kernel_ns();
  for (const KernelTime& kernel : run.kernels) {
    if (kernel.launches == 0) continue;
    const auto launches = static_cast<double>(kernel.launches);
    const auto paused = static_cast<double>(std::min(kernel.paused, kernel.launches));
    ns += kNoiseOfLaunchNs * launches + std::min(of_pause * paused / launches, 1.0) * kernel.ns;
  }
  return ns;
}

struct Timed {
  std::vector<KernelChange> kernels;
  TimeChange time;

  double ratio() const { return time.after_ns / time.before_ns; }
};

Timed timed(const Observation& then, const Observation& now, bool scaled) {
  Timed result{kernel_changes(then, now, scaled), {.scaled = scaled}};
  TimeChange& time = result.time;
  for (const KernelChange& kernel : result.kernels) {
    time.before_ns += kernel.before_ns;
    time.after_ns += kernel.after_ns;
  }
  if (time.before_ns == 0) return result;
  const double scale = time.before_ns / then.kernel_ns();
  if (then.feeds.count != now.feeds.count || then.feeds.bytes != now.feeds.bytes) {
    time.feeds_ns = std::max(now.feeds.ns - then.feeds.ns * std::max(scale, 1.0), 0.0);
  }
  time.after_ns += time.feeds_ns;
  time.allowance_ns = kNoiseNs + scale * noise_of(then);
  return result;
}

}  // namespace

void compare_times(const Witness& before, const Witness& after, std::optional<double> promised_ns,
                   CheckRecord& checked) {
  // Noise only adds time: the best run of each stands for it, and the other tells the noise.
  const bool scaled = varies_in_length(before) || varies_in_length(after);
  const Observation* then = &before.runs.front();
  Timed best = timed(*then, after.runs.front(), scaled);
  const auto has_times = [](const Observation& run) { return run.kernel_ns() > 0; };
  const bool comparable = std::ranges::all_of(before.runs, has_times) && best.time.before_ns > 0 &&
                          has_times(after.runs.front()) && checked.gpu == checked.gpu_before &&
                          !then->moved_managed;
  checked.moved_managed = then->moved_managed;
  if (!comparable) {
    checked.kernels = kernel_changes(*then, after.runs.front(), false);
    return;
  }
  const Observation* now = &after.runs.front();
  if (Timed other = timed(*then, after.runs.back(), scaled);
      has_times(after.runs.back()) && other.ratio() < best.ratio()) {
    best = std::move(other);
    now = &after.runs.back();
  }
  Timed other = timed(before.runs.back(), *now, scaled);
  if (other.time.before_ns > 0) {
    const double spread = std::abs(other.time.before_ns - best.time.before_ns);
    if (other.time.before_ns < best.time.before_ns) {
      best = std::move(other);
      then = &before.runs.back();
    }
    best.time.allowance_ns += spread;
  }
  if (promised_ns) best.time.promised_ns = *promised_ns * best.time.before_ns / then->kernel_ns();
  checked.kernels = best.kernels;
  checked.time = best.time;
  if (!best.time.is_slower()) return;
  const auto added = [](const KernelChange& one) { return one.after_ns - one.before_ns; };
  const KernelChange& worst = *std::ranges::max_element(best.kernels, {}, added);
  checked.findings.push_back(
      {CheckFinding::slower, std::nullopt, added(worst) > best.time.feeds_ns ? worst.name : ""});
}

}  // namespace readpath::programs
