// The counter table: which hardware metrics describe each path.
#pragma once

#include <string>
#include <vector>

#include <readpath/harness/trial.hpp>

namespace readpath {

/// Few enough to be read without replaying the kernel many times.
std::vector<std::string> metrics_for(Path path);
std::vector<std::string> all_metrics();

/// Records `counters` with the case, and the passes and loads per read where they can be told.
void apply_counters(const Figures& counters, const Counting& counting, double rounds,
                    CaseResult& result);

}  // namespace readpath
