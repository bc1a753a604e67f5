#include <gtest/gtest.h>

#include <readpath/analysis/wording.hpp>

#include "analysis/made_up.hpp"
#include "analysis/report/answer/rows.hpp"

namespace readpath::made_up {
namespace {

using Texts = std::vector<std::string>;

void add_reads(Run& run, const std::string& pattern, int bytes,
               const std::map<std::string, double>& cycles, const std::string& tail = "") {
  for (const auto& [path, figure] : cycles) {
    run.cases.push_back(measured(
        join({"read", path, pattern, "bytes:" + std::to_string(bytes) + tail}, "/"), figure));
  }
}

Texts decisions_of(const Run& run) {
  const Subject subject(run);
  Texts lines;
  for (const auto& row : decision_table(index_rows(subject).main).rows) {
    lines.push_back(join({row[1].text, row[2].text, row[3].text}, " | "));
  }
  return lines;
}

TEST(Answer, NamesAStagedPathOnlyWhereItWinsOutright) {
  auto run = run_of({});
  add_reads(run, "random", 64, {{"constant", 8}, {"ldg", 1}, {"global", 1}, {"shared", 1}});
  add_reads(run, "random", 128, {{"constant", 16}, {"ldg", 1.5}, {"global", 1}, {"shared", 1}});
  add_reads(run, "random", 1024, {{"ldg", 3}, {"global", 3}, {"shared", 1}});
  EXPECT_EQ(decisions_of(run), (Texts{"64–128 B | global | 8.0–16× over constant",
                                      "1 KiB | shared | 3.0× over global"}));
}

TEST(Answer, SpansNoSizeThatIsFlagged) {
  auto run = run_of({});
  for (const int bytes : {16, 32, 64, 128})
    add_reads(run, "uniform", bytes, {{"ldg", 1}, {"param", 2}});
  run.cases[5].flags = {flag::kUnsteady};
  EXPECT_EQ(decisions_of(run), (Texts{"16–32 B | ldg | ", "128 B | ldg | "}));
}

TEST(Answer, MapsRowsOfDifferentSizesOntoSharedColumns) {
  auto run = run_of({});
  for (const int bytes : {48, 256, 1024, 4000})
    add_reads(run, "fixed", bytes, {{"param", 1}, {"ldg", 2}});
  for (const int bytes : {16, 32, 128, 256, 512, 1024, 2048, 4096}) {
    add_reads(run, "sequential", bytes, {{"constant", 1}, {"ldg", 2}}, "/loop:counter");
  }
  const Subject subject(run);
  const TileMap map = answer_section(subject).charts.at(0).map.value_or(TileMap{});
  EXPECT_EQ(map.rows, (Texts{"fixed", "loop counter"}));
  EXPECT_EQ(map.columns, (Texts{"32–48 B", "256 B", "1 KiB", "4,000 B–4 KiB"}));
  for (std::size_t column = 0; column < map.columns.size(); ++column) {
    EXPECT_EQ(map.tiles.at(0).at(column).paths, Texts{"param"});
    EXPECT_EQ(map.tiles.at(1).at(column).paths, Texts{"constant"});
  }
}

TEST(Answer, GivesACacheOneSizeInWordsAndFigures) {
  auto run = run_of({});
  for (const int kib : {8, 16, 32, 48, 64, 128, 256, 512}) {
    const std::string tail = "/uniform/bytes:" + std::to_string(kib << 10);
    run.cases.push_back(measured("latency/ldg" + tail, kib <= 48 ? 50 : 200));
    run.cases.push_back(measured("latency/global" + tail, kib <= 64 ? 50 : 200));
  }
  const Subject subject(run);
  EXPECT_TRUE(holds(headlines(subject).at(0), "global holds 48 KiB"));
  const std::vector<Tick> edges = latency_section(subject).charts.at(0).panels.at(0).edges;
  ASSERT_EQ(edges.size(), 1U);
  EXPECT_EQ(edges[0].label, "48 KiB");
}

}  // namespace
}  // namespace readpath::made_up
