// The rules by which a program's runs are held against a baseline.
#pragma once

#include "check_record.hpp"
#include "programs/plan/record.hpp"

namespace readpath::programs {

/// What `try` knew besides, where it took the baseline.
struct Expectation {
  std::optional<double> promised_ns;
  bool repeatable = false;  // every kernel gave the same bytes at each replay
};
Expectation expectation_of(const Record& record);

/// Each has one run or two.
CheckRecord compare_runs(const Witness& before, const Witness& after,
                         const Expectation& expectation = {});

/// What a later check could compare with it.
CheckRecord appraise_baseline(const Witness& baseline);

}  // namespace readpath::programs
