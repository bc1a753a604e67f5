// Figures, lists and cases, as sentences and tables spell them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <readpath/model/result.hpp>

namespace readpath {

/// Three significant digits, or a whole number: "0.250", "1.02", "27.9", "1,204".
std::string format_figure(double value);

/// Cycles as they are, nanoseconds as microseconds.
double in_shown_unit(Metric metric, double value);
std::string format_figure(Metric metric, double value);
/// "cycles" or "µs".
std::string unit_of(Metric metric);
/// The unit, and what it is per.
std::string meaning_of(const SuiteInfo& suite, const std::string& pattern);

/// "3.1×", "30×".
std::string format_ratio(double ratio);
/// A share of 0.034 as "3.4%".
std::string format_percent(double share);
/// The same with its sign: "+3.4%".
std::string format_change(double share);
/// A size to about three digits: "22.6 KiB".
std::string format_rough_size(double bytes);

/// For a list that names each item once, in the order of first mention.
template <class Item>
void add_once(std::vector<Item>& items, const typename std::vector<Item>::value_type& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// "a", "a and b", "a, b and c".
std::string join_with_and(const std::vector<std::string>& parts);
/// "1 case", "1,200 cases".
std::string counted(std::size_t count, std::string_view noun);

/// What a case's name says besides its suite, path and `via`: {"u32", "1 KiB", "random"}.
std::vector<std::string> phrases_of(const CaseId& id);

/// "NVIDIA H100 (132 SMs at 1980 MHz), driver 580.65, CUDA 13.0".
std::string describe_machine(const RunContext& context);

}  // namespace readpath
