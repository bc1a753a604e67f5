// Figures and their units, as words.
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <readpath/analysis/ranking.hpp>
#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>

namespace readpath {
namespace {

std::string rounded(double value) {
  if (!(std::abs(value) < 1e15)) return fmt::format("{:.3g}", value);
  return with_commas(std::llrint(value));
}

}  // namespace

std::string format_figure(double value) {
  const double size = std::abs(value);
  if (size >= 99.95) return rounded(value);
  return fmt::format("{:.{}f}", value, size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3);
}

double in_shown_unit(Metric metric, double value) {
  return metric == Metric::cycles ? value : value / 1000;
}

std::string format_figure(Metric metric, double value) {
  return format_figure(in_shown_unit(metric, value));
}

std::string unit_of(Metric metric) { return metric == Metric::cycles ? "cycles" : "µs"; }

std::string meaning_of(const SuiteInfo& suite, const std::string& pattern) {
  const auto own = suite.unit_by_pattern.find(pattern);
  return own == suite.unit_by_pattern.end() ? suite.unit : own->second;
}

std::string format_ratio(double ratio) {
  if (ratio >= 9.95) return rounded(ratio) + "×";
  return fmt::format("{:.{}f}×", ratio, ratio < 1.995 ? 2 : 1);
}

std::string format_percent(double share) { return fmt::format("{:.1f}%", share * 100); }

std::string format_change(double share) { return fmt::format("{:+.1f}%", share * 100); }

std::string format_rough_size(double bytes) {
  constexpr std::array<const char*, 4> kUnits = {"B", "KiB", "MiB", "GiB"};
  const bool decimal = bytes < 10000 || (bytes < 100000 && std::fmod(bytes, 1000) == 0);
  if (decimal && std::fmod(bytes, 512) != 0) return rounded(bytes) + " B";
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}g} {}", bytes, bytes >= 999.5 ? 4 : 3, kUnits[unit]);
}

std::string counted(std::size_t count, std::string_view noun) {
  return counted(count, noun, std::string(noun) + "s");
}

}  // namespace readpath
