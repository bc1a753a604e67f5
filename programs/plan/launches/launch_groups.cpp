#include "launch_groups.hpp"

namespace readpath::programs {
namespace {

using capture::Launch;
using capture::Tally;

constexpr std::size_t kMostReplayedLaunches = 8;
constexpr double kEnoughOfTheTime = 0.98;

struct Likeness {
  double ratio, slack_ns;

  bool holds(double first_ns, double second_ns) const {
    return std::max(first_ns, second_ns) <= ratio * std::min(first_ns, second_ns) + slack_ns;
  }
};
constexpr Likeness kWithSameArguments{4, 10'000};  // caches may be cold or warm
constexpr Likeness kWithOtherArguments{1.5, 3'000};
constexpr Likeness kInterchangeable{1.1, 1'000};

// Gives each tally to the snapshot nearest in time of those that fit it, and returns the rest.
template <class Fits>
std::vector<Tally> deal_out(std::vector<Snapshot>& snapshots, const std::vector<Tally>& tallies,
                            Fits fits) {
  std::vector<double> means;
  means.reserve(snapshots.size());
  for (const Snapshot& snapshot : snapshots) means.push_back(snapshot.launch.mean_ns());
  std::vector<Tally> rest;
  for (const Tally& tally : tallies) {
    Launch* nearest = nullptr;
    std::pair<bool, double> least;
    for (std::size_t i = 0; i < snapshots.size(); ++i) {
      const std::pair distance(snapshots[i].launch.shape != tally.shape,
                               std::abs(means[i] - tally.mean_ns()));
      if (!fits(snapshots[i], means[i], tally) || (nearest != nullptr && least < distance))
        continue;
      nearest = &snapshots[i].launch;
      least = distance;
    }
    if (nearest == nullptr) {
      rest.push_back(tally);
      continue;
    }
    nearest->count += tally.count;
    nearest->time_ns += tally.ns;
  }
  return rest;
}

}  // namespace

std::vector<Tally> attribute(std::vector<Snapshot>& snapshots, const std::vector<Tally>& tallies) {
  for (Snapshot& snapshot : snapshots) {
    snapshot.launch.count = 0;
    snapshot.launch.time_ns = 0;
  }
  auto rest = deal_out(snapshots, tallies, [](const Snapshot& one, double, const Tally& tally) {
    return tally.memory == one.memory.id;
  });
  rest = deal_out(snapshots, rest, [](const Snapshot& one, double ns, const Tally& tally) {
    return tally.signature == one.signature &&
           (ns == 0 || kWithSameArguments.holds(ns, tally.mean_ns()));
  });
  return deal_out(snapshots, rest, [](const Snapshot& one, double ns, const Tally& tally) {
    return tally.shape.family() == one.launch.shape.family() &&
           kWithOtherArguments.holds(ns, tally.mean_ns());
  });
}

std::vector<Snapshot> weightiest(std::vector<Snapshot> snapshots, double kernel_ns) {
  // The first launch is often a warm-up, so it leads no group that has another.
  std::ranges::stable_sort(snapshots, std::greater(), [](const Snapshot& one) {
    return std::tuple(one.launch.number != 1, one.launch.time_ns, one.launch.shape.blocks());
  });
  std::vector<Snapshot> groups;
  for (Snapshot& snapshot : snapshots) {
    const Launch& launch = snapshot.launch;
    const auto group = std::ranges::find_if(groups, [&](const Snapshot& other) {
      return other.launch.shape == launch.shape &&
             kInterchangeable.holds(other.launch.mean_ns(), launch.mean_ns());
    });
    if (group == groups.end()) {
      groups.push_back(std::move(snapshot));
      continue;
    }
    group->launch.count += launch.count;
    group->launch.time_ns += launch.time_ns;
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [](const Snapshot& one) { return one.launch.time_ns; });
  std::size_t kept = 0;
  for (double ns = 0; kept < std::min(groups.size(), kMostReplayedLaunches) &&
                      (kept == 0 || ns < kEnoughOfTheTime * kernel_ns);) {
    ns += groups[kept++].launch.time_ns;
  }
  groups.resize(kept);
  return groups;
}

}  // namespace readpath::programs
