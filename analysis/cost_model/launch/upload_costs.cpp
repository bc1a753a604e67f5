#include "upload_costs.hpp"

#include <algorithm>
#include <map>

#include <readpath/analysis/ranking.hpp>

namespace readpath {
namespace {

using Curve = std::map<std::int64_t, const CaseResult*>;

// A launch sends all of param's argument, however little of it the table fills.
std::int64_t bytes_sent(bool is_param, std::int64_t bytes) {
  return is_param ? static_cast<std::int64_t>(param_size_for(bytes)) : (bytes - 1) / 4 * 4 + 4;
}

Curve curve_of(const Run& run, const std::string& path, const std::string& way) {
  Curve curve;
  for (const CaseResult& result : run.cases) {
    const CaseId& id = result.id;
    if (id.suite != "update" || id.path != path || id.text(kViaKey) != way) continue;
    const std::int64_t bytes = id.integer("bytes");
    if (id.text("launch") == "stream" && figure_of(result, Metric::time) && result.verified &&
        bytes > 0 && bytes <= static_cast<std::int64_t>(kMaxEntries)) {
      const CaseResult*& point = curve[bytes_sent(path == "param", bytes)];
      if (point == nullptr || point->id.integer("bytes") < bytes) point = &result;
    }
  }
  return curve;
}

// A fixed cost and a rate: the line through the two nearest sizes, which never falls past the last.
std::optional<Upload> read_off(const Curve& curve, std::int64_t bytes) {
  const auto ns = [](Curve::const_iterator point) { return point->second->time_ns->median; };
  auto above = curve.lower_bound(bytes);
  if (above != curve.end() && (above->first == bytes || above == curve.begin())) {
    return Upload{ns(above), above->first == bytes, is_firm(*above->second, Metric::time)};
  }
  if (curve.size() < 2) return std::nullopt;
  const bool beyond = above == curve.end();
  if (beyond) --above;
  const auto below = std::prev(above);
  const double rate = (ns(above) - ns(below)) / static_cast<double>(above->first - below->first);
  const double rest = rate * static_cast<double>(bytes - above->first);
  return Upload{ns(above) + (beyond ? std::max(rest, 0.0) : rest), false,
                is_firm(*above->second, Metric::time) && is_firm(*below->second, Metric::time)};
}

}  // namespace

std::optional<Upload> upload_of(Path path, std::int64_t bytes, const Run& run) {
  const Curve control = curve_of(run, "global", "unchanged");
  const Curve curve = travels_with_launch(path)       ? curve_of(run, "param", "")
                      : home_of(path) == Home::symbol ? curve_of(run, "constant", "")
                      : path == Path::texture         ? curve_of(run, "texture", "rewrite")
                                                      : curve_of(run, "global", "");
  if (control.empty()) return std::nullopt;
  // The host's pace drifts between groups. Below the control's size, that outweighs the bytes.
  bytes = std::max(bytes, control.begin()->second->id.integer("bytes"));
  const std::optional<Upload> upload =
      read_off(curve, bytes_sent(travels_with_launch(path), bytes));
  if (!upload) return std::nullopt;
  const CaseResult& unchanged = *control.begin()->second;
  return Upload{std::max(upload->ns - unchanged.time_ns->median, 0.0), upload->exact,
                upload->firm && is_firm(unchanged, Metric::time)};
}

}  // namespace readpath
