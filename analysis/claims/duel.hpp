// Two figures side by side, and the ways in which rules compare them.
#pragma once

#include <string>

#include <readpath/model/result.hpp>

namespace readpath::claims {

/// What "the same", "as fast" and "free" allow for.
inline constexpr double kSameMargin = 0.05;

struct Duel {
  const CaseResult* first_case = nullptr;
  const CaseResult* second_case = nullptr;
  Estimate first;
  Estimate second;
  std::string label;
  Metric metric = Metric::time;

  /// The first's figure over the second's.
  double ratio() const;
  /// Whether the first is ahead, or behind, by more than a tie and by more than `margin`.
  bool wins(double margin = 0) const;
  bool loses(double margin = 0) const;
  bool is_level(double margin = kSameMargin) const { return !wins(margin) && !loses(margin); }

  /// "2.00 against 1.03 cycles (1 KiB)".
  std::string text() const;
};

}  // namespace readpath::claims
