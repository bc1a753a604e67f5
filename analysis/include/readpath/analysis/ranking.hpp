// Which cases compete, on which figure, and who wins.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <readpath/model/result.hpp>

namespace readpath {

inline constexpr double kTieMargin = 0.02;

/// Whether the intervals overlap, or the medians differ by under kTieMargin.
bool ties(const Estimate& first, const Estimate& second);

/// Whether `first` is ahead by more than a tie.
bool is_faster(const Estimate& first, const Estimate& second);

/// The rank of each estimate, smallest first: 1, 1, 2, 3... An estimate shares a rank when it ties
/// with the fastest of that rank. A plain number x is the estimate {x, x, x}.
std::vector<int> rank_estimates(const std::vector<Estimate>& estimates);

/// The figure that the case is compared on; nothing unless it is ok.
std::optional<Estimate> figure_of(const CaseResult& result, Metric metric);

/// Whether a verdict may rest on the case: it has its figure, is verified, and has no flag.
bool is_firm(const CaseResult& result, Metric metric);

/// What the run says that the case is ranked by.
Metric metric_of(const CaseId& id, const Run& run);

bool has_flag(const CaseResult& result, std::string_view name);

struct Member {
  const CaseResult* result = nullptr;
  Estimate figure;  // zeros if the case has none
  int rank = 0;     // 0 if the case has no figure, was profiled, or is a control
  bool has_figure = false;
  bool firm = false;
};

/// The cases that differ only in path and `via`. It points into the run that it was made from.
struct RankedGroup {
  CaseId id;                    // with `*` for the path, and without `via`
  std::vector<Member> members;  // fastest first, then the unranked
  bool firm = false;            // something is ranked, and all that is ranked is firm
  const SuiteInfo* suite = &suite_info(id.suite);

  /// By CaseId::contender; null if the group has no such case.
  const Member* find(std::string_view contender) const;
  /// The contenders of rank 1, in the order of the paths.
  std::vector<std::string> winners() const;
  /// Whether at least two cases are ranked, so that winning means something.
  bool contested() const;
};

/// In the order of their first cases.
std::vector<RankedGroup> group_cases(const Run& run);
std::vector<RankedGroup> group_cases(const Run&&) = delete;

/// Orders contenders as the paths are listed, unknown paths last, each path before its variants.
bool contender_precedes(const CaseId& first, const CaseId& second);

}  // namespace readpath
