#include "drift.hpp"

#include <algorithm>
#include <cmath>

#include <readpath/model/case_keys.hpp>
#include <readpath/model/vocabulary.hpp>

namespace readpath {
namespace {

// The driver decides much of a short launch's time, and little of a long one's.
constexpr double kLeastDriftNs = 500;
constexpr double kDriftShare = 0.06;
constexpr double kMostDriftNs = 2000;

// The host's share of an operation is a few calls of the driver, however long the kernel runs.
constexpr double kPacedDriftShare = 0.25;
constexpr double kHostDriftShare = 0.3;
constexpr double kMostHostDriftNs = 8000;

// A time this short may be all the host's, and one host takes over twice as long as another.
constexpr double kHostBoundNs = 16000;
constexpr double kHostPaceFactor = 2.5;

}  // namespace

bool is_drift(double first_ns, double second_ns, HostPart host_part) {
  const auto [shorter, longer] = std::minmax(first_ns, second_ns);
  const double launch = std::min(kLeastDriftNs + kDriftShare * shorter, kMostDriftNs);
  const double share = host_part == HostPart::is_timed ? kHostDriftShare : kPacedDriftShare;
  const double host = host_part == HostPart::none ? 0 : std::min(share * shorter, kMostHostDriftNs);
  return longer - shorter <= std::max(launch, host);
}

bool is_drift_between_cards(double first, double second) {
  return std::abs(first - second) <= kCardDriftShare * std::min(first, second);
}

bool is_within_pace_of_hosts(double first_ns, double second_ns) {
  const auto [shorter, longer] = std::minmax(first_ns, second_ns);
  return shorter < kHostBoundNs && longer < kHostPaceFactor * shorter;
}

bool is_at_cache_edge(const CaseId& id, const Gpu& gpu) {
  const auto path = find_path(id.path);
  if (!path || is_staged(*path)) return false;
  const auto bytes = static_cast<double>(id.get(key::kBytes));
  const auto between = [bytes](double low, double high, std::int64_t cache) {
    return bytes > low * static_cast<double>(cache) && bytes < high * static_cast<double>(cache);
  };
  // A partitioned L2 starts to miss at well under half its size.
  return between(0.9, 2, gpu.shared_bytes_per_sm) || between(0.35, 1.5, gpu.l2_bytes);
}

}  // namespace readpath
