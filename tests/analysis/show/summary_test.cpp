#include <algorithm>

#include <gtest/gtest.h>

#include <readpath/analysis/summary.hpp>
#include <readpath/analysis/wording.hpp>

#include "analysis/made_up.hpp"

namespace readpath::made_up {
namespace {

std::ptrdiff_t lines_in(const std::string& text) {
  return std::count(text.begin(), text.end(), '\n');
}

TEST(Summary, MarksWinnersTiesAndDoubt) {
  const std::string text = summary_text(
      run_of({measured("read/ldg/uniform", 5), measured("read/shared/uniform", 5.05),
              measured("read/ldg/random", 7), measured("read/shared/random", 6),
              measured("read/ldg/zipf", 9, {flag::kUnsteady}), measured("read/shared/zipf", 8)}));
  for (const char* cell : {"5.00=", "5.05=", "6.00*", "7.00 ", "8.00*?", "9.00?", "1 unsteady"}) {
    EXPECT_TRUE(holds(text, cell)) << cell << " in\n" << text;
  }
}

TEST(Summary, ShowsMeasuredPassesAndNeverPredictedOnesInTheirPlace) {
  auto run = run_of({measured("read/constant/random", 50)});
  run.cases[0].passes.predicted = 17;
  EXPECT_FALSE(holds(summary_text(run), "17.0"));
  run.cases[0].passes.measured = 19;
  EXPECT_TRUE(holds(summary_text(run), "19.0"));
}

TEST(Summary, StaysShortForALargeRunButListsEveryFailure) {
  auto run = run_of({});
  for (int size = 1; size <= 150; ++size) {
    for (const std::string head : {"read/ldg", "read/shared", "mine/ldg", "mine/shared"}) {
      run.cases.push_back(measured(head + "/random/bytes:" + std::to_string(size), size));
    }
  }
  run.cases.push_back(unmeasured("read/texture/random/bytes:77", Status::failed, "wrong sum"));
  const std::string text = summary_text(run);
  EXPECT_LT(lines_in(text), 50);
  EXPECT_TRUE(holds(text, "read/texture/random/bytes:77  wrong sum")) << text;
  EXPECT_TRUE(holds(text, "mine: µs per launch"));
  EXPECT_GT(lines_in(summary_text(run, Detail::all)), 300);
}

TEST(Summary, SaysWhenARunIsIncompleteOrHasNoCounters) {
  auto run = run_of({});
  EXPECT_FALSE(holds(summary_text(run), "incomplete"));
  run.context.complete = false;
  run.context.counters_note = "no permission";
  EXPECT_TRUE(holds(summary_text(run), "incomplete"));
  EXPECT_TRUE(holds(summary_text(run), "no permission"));
}

TEST(Summary, PrintsNoControlCharacterFromAFile) {
  auto run = run_of({measured("a\x1b[1m/b\x1b/c\x1b/d\x1b:e\x1b", 1, {"\x1b"}),
                     unmeasured("a/b/c", Status::failed, "\x1b]0;title\a")});
  run.context.gpu.name = run.context.counters_note = "\x1b[2J";
  EXPECT_FALSE(holds(summary_text(run), "\x1b"));
  EXPECT_FALSE(holds(summary_json(run, "\x1b\xff", false), "\x1b"));
}

TEST(Wording, KeepsThreeDigitsAcrossRounding) {
  EXPECT_EQ(format_figure(0.25), "0.250");
  EXPECT_EQ(format_figure(0.9999), "1.00");
  EXPECT_EQ(format_figure(9.999), "10.0");
  EXPECT_EQ(format_figure(99.99), "100");
  EXPECT_EQ(format_figure(1234567.8), "1,234,568");
  EXPECT_EQ(format_figure(Metric::time, 4500), "4.50");
  EXPECT_EQ(format_rough_size(4000), "4,000 B");
  EXPECT_EQ(format_rough_size(23170), "22.6 KiB");
}

TEST(Wording, GivesAStrideInBytes) {
  const auto id = parse_case_name("read/ldg/divergent/element:u16/bytes:2048/distinct:4/stride:64");
  EXPECT_EQ(join(phrases_of(id), "|"), "u16|2 KiB|divergent 4, 128 B apart");
}

}  // namespace
}  // namespace readpath::made_up
