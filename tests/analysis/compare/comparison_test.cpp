#include <gtest/gtest.h>

#include <readpath/analysis/comparison.hpp>

#include "analysis/made_up.hpp"

namespace readpath::made_up {
namespace {

constexpr const char* kName = "read/ldg/random/bytes:64";

// The verdict on one case, with "!" if it stops a gate.
std::string outcome(std::vector<CaseResult> before, std::vector<CaseResult> after,
                    const CompareRules& rules = {}) {
  const auto old_run = run_of(std::move(before));
  const auto new_run = run_of(std::move(after));
  const Comparison comparison = compare_runs(old_run, new_run, rules);
  return name_of(comparison.changes.at(0).verdict) + (comparison.fails() ? "!" : "");
}

TEST(Comparison, AChangeMustPassBothTheThresholdAndTheNoise) {
  const CaseResult base = measured(kName, 100);
  EXPECT_EQ(outcome({base}, {measured(kName, 103.2)}), "slower!");
  EXPECT_EQ(outcome({base}, {measured(kName, 102.8)}), "unchanged");
  EXPECT_EQ(outcome({base}, {measured(kName, 96.8)}), "faster");
  EXPECT_EQ(outcome({base}, {measured(kName, 110, {}, 0.1)}), "inconclusive");
  EXPECT_EQ(outcome({base}, {measured(kName, 90, {}, 0.2)}), "inconclusive");
  EXPECT_EQ(outcome({base}, {measured(kName, 101)}, {.threshold = 0.005}), "slower!");
}

TEST(Comparison, OnlyALargeChangeCountsAtTheEdgeOfACache) {
  const auto verdict = [](const std::string& bytes, double cycles) {
    const std::string name = "latency/ldg/uniform/bytes:" + bytes;
    const auto before = run_of({measured(name, 100)});
    auto after = run_of({measured(name, cycles)});
    after.context.gpu.l2_bytes = 1000;
    return compare_runs(before, after, {}).changes.at(0).verdict;
  };
  EXPECT_EQ(verdict("480", 117), Verdict::inconclusive);
  EXPECT_EQ(verdict("480", 210), Verdict::slower);
  EXPECT_EQ(verdict("200", 117), Verdict::slower);
  EXPECT_EQ(verdict("4000", 117), Verdict::slower);
}

TEST(Comparison, IgnoresTheLaunchTimeOfAReadCase) {
  CaseResult longer = measured(kName, 100);
  longer.time_ns = Estimate{9e9, 9e9, 9e9};
  EXPECT_EQ(outcome({measured(kName, 100)}, {longer}), "unchanged");
}

TEST(Comparison, AFlagOnEitherSideOrNoFigureIsInconclusive) {
  const CaseResult base = measured(kName, 100);
  EXPECT_EQ(outcome({base}, {measured(kName, 199, {flag::kContended})}), "inconclusive");
  EXPECT_EQ(outcome({measured(kName, 50, {flag::kProfiled})}, {base}), "inconclusive");
  EXPECT_EQ(outcome({measured(kName, 0)}, {base}), "inconclusive");
}

TEST(Comparison, NoFlagExcusesTwiceTheCostWithIntervalsApart) {
  const CaseResult base = measured(kName, 100);
  EXPECT_EQ(outcome({base}, {measured(kName, 200, {flag::kContended})}), "slower!");
  EXPECT_EQ(outcome({measured(kName, 50, {flag::kUnsteady})}, {base}), "slower!");
  EXPECT_EQ(outcome({base}, {measured(kName, 200, {flag::kUnsteady}, 0.6)}), "inconclusive");
}

TEST(Comparison, LosingVerifiedIsAFinding) {
  const CaseResult verified = measured(kName, 100);
  CaseResult unverified = verified;
  unverified.verified = false;
  EXPECT_EQ(outcome({verified}, {unverified}), "newly failed!");
  EXPECT_EQ(outcome({unverified}, {unverified}), "inconclusive");
}

TEST(Comparison, JudgesEveryChangeOfStatus) {
  const CaseResult ok = measured(kName, 1);
  const CaseResult failed = unmeasured(kName, Status::failed, "wrong");
  const CaseResult unsupported = unmeasured(kName, Status::unsupported, "large");
  EXPECT_EQ(outcome({ok}, {failed}, {.allow_missing = true}), "newly failed!");
  EXPECT_EQ(outcome({unsupported}, {failed}), "newly failed!");
  EXPECT_EQ(outcome({}, {failed}), "newly failed!");
  EXPECT_EQ(outcome({failed}, {failed}), "still failing");
  EXPECT_EQ(outcome({failed}, {ok}), "added");
  EXPECT_EQ(outcome({}, {ok}), "added");
  EXPECT_EQ(outcome({unsupported}, {unsupported}), "unchanged");
  EXPECT_EQ(outcome({ok}, {}), "missing!");
  EXPECT_EQ(outcome({ok}, {}, {.allow_missing = true}), "missing");
  EXPECT_EQ(outcome({ok}, {unsupported}), "newly unsupported!");
  EXPECT_EQ(outcome({ok}, {unsupported}, {.allow_missing = true}), "newly unsupported");
}

// The pairs are the widest drifts that repeats on one card showed, in nanoseconds.
TEST(Comparison, DriftIsNoChangeInEitherDirection) {
  const auto both_ways = [](const std::string& suite, double first, double second) {
    const CaseResult one = measured(suite + "/ldg/uniform", first);
    const CaseResult other = measured(suite + "/ldg/uniform", second);
    return outcome({one}, {other}) + " " + outcome({other}, {one});
  };
  EXPECT_EQ(both_ways("mine", 3259, 3507), "unchanged unchanged");
  EXPECT_EQ(both_ways("mine", 11596, 12402), "unchanged unchanged");
  EXPECT_EQ(both_ways("mine", 22189, 23153), "unchanged unchanged");
  EXPECT_EQ(both_ways("update", 10015, 12212), "unchanged unchanged");
  EXPECT_EQ(both_ways("mine", 10015, 12212), "slower! faster");
  EXPECT_EQ(both_ways("mine", 100000, 104000), "slower! faster");
  EXPECT_EQ(both_ways("mine", 200, 400), "slower! faster");
}

Verdict verdict_on(const CaseResult& before, const CaseResult& after, const char* new_card) {
  const auto old_run = run_of({before});
  auto new_run = run_of({after});
  new_run.context.gpu.uuid += new_card;
  return compare_runs(old_run, new_run, {}).changes.at(0).verdict;
}

TEST(Comparison, AnotherCardOfTheModelIsAllowedMoreThanTheSameCard) {
  const CaseResult base = measured(kName, 100);
  EXPECT_EQ(verdict_on(base, measured(kName, 104), ""), Verdict::slower);
  EXPECT_EQ(verdict_on(base, measured(kName, 119), "2"), Verdict::unchanged);
  EXPECT_EQ(verdict_on(base, measured(kName, 84), "2"), Verdict::unchanged);
  EXPECT_EQ(verdict_on(base, measured(kName, 121), "2"), Verdict::slower);
}

TEST(Comparison, ACaseThatWaitsForTheHostIsAllowedItsPace) {
  const auto verdict = [](double before_ns, double after_ns, const char* new_card) {
    CaseResult after = measured("mine/ldg/uniform", after_ns);
    after.waits_for_host = true;
    return verdict_on(measured("mine/ldg/uniform", before_ns), after, new_card);
  };
  EXPECT_EQ(verdict(10000, 12400, ""), Verdict::unchanged);
  EXPECT_EQ(verdict(10000, 12600, ""), Verdict::slower);
  EXPECT_EQ(verdict(200000, 210000, ""), Verdict::slower);
  EXPECT_EQ(verdict(10000, 24000, "2"), Verdict::inconclusive);
  EXPECT_EQ(verdict(24000, 10000, "2"), Verdict::inconclusive);
  EXPECT_EQ(verdict(10000, 26000, "2"), Verdict::slower);
  EXPECT_EQ(verdict(17000, 25500, "2"), Verdict::slower);
}

TEST(Comparison, AgreementCountsOnlyReadsAndLatenciesOnChip) {
  const auto with = [](double close, double far) {
    auto run = run_of({measured("read/ldg/random/bytes:64", close),
                       measured("latency/ldg/uniform/bytes:2048", far, {flag::kUnsteady}),
                       measured("read/ldg/random/bytes:2049", far),
                       measured("latency/ldg/uniform/bytes:64/cache:cold", far),
                       measured("update/ldg/uniform/bytes:64", far)});
    run.context.gpu.l2_bytes = 4096;
    return run;
  };
  const auto before = with(100, 100);
  const auto after = with(100.9, 101.1);
  const Agreement agreement = compare_runs(before, after, {}).agreement;
  EXPECT_EQ(agreement.cases, 2U);
  EXPECT_EQ(agreement.within_margin, 1U);
}

TEST(Comparison, DoesNotCallItAPassWhenNothingCouldBeJudged) {
  const auto run = run_of({measured(kName, 1, {flag::kFewSamples})});
  const Comparison comparison = compare_runs(run, run, {});
  EXPECT_FALSE(comparison.passed());
  EXPECT_FALSE(holds(comparison_text(comparison, false), "No regression"));
  EXPECT_TRUE(holds(comparison_text(comparison, false), "judged 0 of 1"));

  const auto unsupported = run_of({unmeasured(kName, Status::unsupported, "large")});
  EXPECT_FALSE(compare_runs(unsupported, unsupported, {}).passed());
}

}  // namespace
}  // namespace readpath::made_up
