// Invented results, to feed the analysis.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <readpath/analysis/ranking.hpp>

namespace readpath::made_up {

/// A verified case whose compared figure is `figure`, give or take `spread` of it.
inline CaseResult measured(const std::string& name, double figure,
                           std::vector<std::string> flags = {}, double spread = 0.001) {
  CaseResult result{parse_case_name(name)};
  result.verified = true;
  result.flags = std::move(flags);
  const Estimate estimate{figure, figure * (1 - spread), figure * (1 + spread)};
  result.time_ns = Estimate{1e6, 1e6, 1e6};
  const bool in_cycles = suite_info(result.id.suite).ranked_by == Metric::cycles;
  (in_cycles ? result.cycles : result.time_ns) = estimate;
  return result;
}

inline CaseResult unmeasured(const std::string& name, Status status, const std::string& reason) {
  return {parse_case_name(name), status, reason};
}

inline Run run_of(std::vector<CaseResult> cases) {
  Run run;
  run.context.gpu.name = "Test GPU";
  run.context.complete = true;
  run.cases = std::move(cases);
  return run;
}

inline bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace readpath::made_up
