// The allowances against real runs. other_cards/ has the ranked figure of each measured case, from
// a run on a second card of each recorded model.
#include <gtest/gtest.h>

#include <readpath/analysis/comparison.hpp>
#include <readpath/model/result_file.hpp>

namespace readpath {
namespace {

struct Caught {
  double on_gpu = 0;   // the share of the cases that do not wait for the host, 1.3 times slower
  double waiting = 0;  // of those that do, 1.5 times slower
};

// Each case is judged alone, so all can be slowed at once. Flagged ones count as missed.
Caught caught_between(const Run& before, Run after) {
  for (CaseResult& result : after.cases) {
    const double factor = waits_for_host(result) ? 1.5 : 1.3;
    for (std::optional<Estimate>* figure : {&result.time_ns, &result.cycles}) {
      if (!*figure) continue;
      for (double* part : {&(*figure)->median, &(*figure)->low, &(*figure)->high}) *part *= factor;
    }
  }
  Caught slower, all;
  for (const Change& change : compare_runs(before, after, {}).changes) {
    if (!change.ratio) continue;
    const auto kind = waits_for_host(*change.after) ? &Caught::waiting : &Caught::on_gpu;
    all.*kind += 1;
    slower.*kind += change.verdict == Verdict::slower ? 1 : 0;
  }
  return {slower.on_gpu / all.on_gpu, slower.waiting / all.waiting};
}

TEST(RecordedDrift, TwoCardsShowNoChangeAndASlowdownIsCaught) {
  for (const std::string file : {"h100.json", "h200.json"}) {
    SCOPED_TRACE(file);
    const auto one = load_run(READPATH_SOURCE_DIR "/results/" + file, Rows::skip);
    const auto other = load_run(READPATH_SOURCE_DIR "/tests/analysis/compare/other_cards/" + file);
    ASSERT_NE(one.context.gpu.uuid, other.context.gpu.uuid);
    for (const auto& [before, after] : {std::pair(&one, &other), std::pair(&other, &one)}) {
      const Comparison comparison = compare_runs(*before, *after, {});
      EXPECT_EQ(comparison.count(Verdict::slower) + comparison.count(Verdict::faster), 0U);
      EXPECT_GT(comparison.judged(), 1000U);
      const Caught caught = caught_between(*before, *after);
      EXPECT_GE(caught.on_gpu, 0.95);
      EXPECT_GE(caught.waiting, 0.4);  // two hosts hide it in the short cases: docs/reports.md
    }
  }
}

}  // namespace
}  // namespace readpath
