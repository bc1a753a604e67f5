#include "analysis/findings/findings.hpp"

#include <gtest/gtest.h>

#include "analysis/made_up.hpp"

namespace readpath::made_up {
namespace {

// Shared at 1, 2, 4... reads, against global at 100 and constant at 200 throughout.
Run reuse_run(const std::vector<double>& shared) {
  Run run;
  for (std::size_t i = 0; i < shared.size(); ++i) {
    const std::string tail = "/random/reads:" + std::to_string(1 << i);
    run.cases.push_back(measured("reuse/shared" + tail, shared[i]));
    run.cases.push_back(measured("reuse/global" + tail, 100));
    run.cases.push_back(measured("reuse/constant" + tail, 200));
  }
  return run;
}

BreakEven break_even_of(const Run& run) { return find_break_evens(group_cases(run)).at(0); }

TEST(BreakEven, IsWhereStagingGetsAheadForGood) {
  const BreakEven point = break_even_of(reuse_run({300, 90, 150, 99, 80, 70}));
  EXPECT_EQ(point.against_all.from, 16);
  EXPECT_EQ(point.against.at(0).first, "constant");
  EXPECT_EQ(point.against.at(0).second.from, 2);
  EXPECT_EQ(break_even_of(reuse_run({300, 90, 100})).against_all.from, std::nullopt);
  EXPECT_EQ(break_even_of(reuse_run({300, 90, 100})).against_all.ties_from, 2);
  EXPECT_EQ(break_even_of(reuse_run({300, 90, 110})).against_all.ties_from, std::nullopt);
}

TEST(BreakEven, IsInDoubtOnlyIfAFlaggedCaseCouldMoveIt) {
  for (const std::size_t step : {0, 1, 2, 3}) {
    auto run = reuse_run({300, 150, 80, 70});
    run.cases[3 * step].flags = {flag::kUnsteady};
    EXPECT_EQ(break_even_of(run).against_all.firm, step == 0) << step;
  }
}

TEST(StagingRates, TheBestWayIsHeldAgainstTheLimit) {
  auto run = reuse_run({300});
  for (const auto& [via, rate] :
       {std::pair("", 50), {"/via:words", 10}, {"/via:bulk", 60}, {"/via:limit", 80}}) {
    const std::string name = std::string("reuse/shared/divergent/bytes:32768/copies:9") + via;
    run.cases.emplace_back(measured(name, 1000.0 / rate)).details["bytes_per_cycle"] = rate;
  }
  const std::vector<RankedGroup> groups = group_cases(run);
  const TextTable table = staging_table(groups_of(groups, "reuse"));
  ASSERT_EQ(table.rows.size(), 1);
  std::vector<std::string> shown;
  for (std::size_t i = 1; i < table.columns.size(); ++i) {
    shown.push_back(table.columns[i].title + " " + table.rows[0][i].text);
  }
  EXPECT_EQ(shown, (std::vector<std::string>{"shared 50.0", "words 10.0", "bulk 60.0", "limit 80.0",
                                             "best / limit 75%"}));
}

TEST(LocalCopies, AStackFrameIsNoCopy) {
  auto run = run_of({measured("argument/param/uniform/bytes:512", 10),
                     measured("argument/param/uniform/bytes:512/via:by_value", 11),
                     measured("argument/param/uniform/bytes:512/via:address_taken", 70)});
  run.cases[1].kernel = KernelInfo{.local_bytes = 16};
  run.cases[2].kernel = KernelInfo{.local_bytes = 512};
  EXPECT_EQ(local_copy_sentences(find_local_copies(group_cases(run))),
            std::vector<std::string>{"param via address_taken copies the whole argument to local "
                                     "memory: 512 B a thread (7.0× the time of param)."});
  run.cases[2].flags = {flag::kUnsteady};
  EXPECT_EQ(find_local_copies(group_cases(run)).at(0).slowdown, std::nullopt);
}

TEST(PassesError, SetsApartTablesThatMissL1) {
  auto run =
      run_of({measured("read/ldg/random/bytes:100", 1), measured("read/ldg/random/bytes:101", 1)});
  run.cases[0].passes = {2, 2};
  run.cases[1].passes = {2, 8};
  const auto errors = find_passes_errors(group_cases(run), {.shared_bytes_per_sm = 100});
  ASSERT_EQ(errors.size(), 2U);
  EXPECT_EQ(errors[0].worst, 0);
  EXPECT_EQ(errors[1].kind, "table larger than L1");
}

TEST(PassesError, KeepsKindsApartAndSkipsUncountedCases) {
  auto run = run_of(
      {measured("read/ldg/uniform/element:u32", 1), measured("read/ldg/random/element:u32", 1),
       measured("read/ldg/zipf/element:u8", 1), measured("read/ldg/random/element:u64", 1)});
  run.cases[0].passes = {1, 1};
  run.cases[1].passes = {3, 4};
  run.cases[2].passes = {2.1, 2};
  run.cases[3].passes = {5, std::nullopt};
  const std::vector<PassesError> errors = find_passes_errors(group_cases(run), {});
  ASSERT_EQ(errors.size(), 2U);
  EXPECT_EQ(errors[0].worst, 0);
  EXPECT_EQ(errors[1].cases, 2U);
  EXPECT_DOUBLE_EQ(errors[1].worst, 0.25);
  EXPECT_EQ(errors[1].worst_case, "read/ldg/random/element:u32");
}

}  // namespace
}  // namespace readpath::made_up
