// What a run says of its suites and its chip decides how it is shown; the suites' names do not.
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <readpath/analysis/claims.hpp>
#include <readpath/analysis/comparison.hpp>
#include <readpath/analysis/report.hpp>
#include <readpath/analysis/summary.hpp>
#include <readpath/model/result_file.hpp>

#include "analysis/made_up.hpp"

namespace readpath::made_up {
namespace {

constexpr std::string_view kPrefix = "zq";

Run recorded(const std::string& name) {
  return load_run(READPATH_SOURCE_DIR "/results/" + name + ".json", Rows::skip);
}

Run renamed(Run run) {
  if (run.context.suites.empty()) run.context.suites = released_suites();
  for (SuiteInfo& suite : run.context.suites) suite.name.insert(0, kPrefix);
  for (CaseResult& result : run.cases) {
    result.waits_for_host = waits_for_host(result);
    result.id.suite.insert(0, kPrefix);
  }
  return parse_run(to_json(run), "renamed.json");
}

// Less the prefix, and less the claims, which may name suites.
std::string all_output(const Run& before, const Run& after) {
  std::string text = summary_json(after, "", false) + report_csv({{"", "", after}}) +
                     comparison_json(compare_runs(before, after, {}));
  const auto report = nlohmann::json::parse(report_json({{"", "", after}}));
  for (const auto& section : report["parts"][0]["sections"]) {
    if (section["id"] != "claims") text += section.dump();
  }
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, kPrefix.size(), kPrefix) == 0) at += kPrefix.size();
    plain += text[at];
  }
  return plain;
}

TEST(SelfDescription, RenamingEverySuiteChangesNothingElse) {
  const auto before = recorded("h100");
  const auto after = recorded("h200");
  EXPECT_TRUE(all_output(before, after) == all_output(renamed(before), renamed(after)));
}

TEST(SelfDescription, AUsersSuiteIsShownAsItDeclares) {
  auto run = run_of({measured("read/ldg/x", 9), measured("read/texture/x", 1),
                     measured("read/ldg/x/via:idle", 1)});
  run.cases[0].time_ns = Estimate{2000, 2000, 2000};
  run.cases[2].time_ns = Estimate{1, 1, 1};
  run.cases[1].details["error"] = 0.00391;
  run.context.suites = {{.name = "read",
                         .unit = "µs per frame",
                         .title = "Frames",
                         .controls = {"idle"},
                         .shown_details = {"error"}}};
  EXPECT_EQ(group_cases(run).at(0).winners(), std::vector<std::string>{"ldg"});
  for (const std::string& text : {summary_text(run), report_json({{"", "", run}})}) {
    for (const char* part : {"s per frame", "read: error", "0.00391"})
      EXPECT_TRUE(holds(text, part)) << part;
  }
  EXPECT_TRUE(holds(report_json({{"", "", run}}), R"("id":"read","title":"Frames")"));
}

TEST(SelfDescription, ASuitesNameNeverBecomesAPathOrAnotherSectionsId) {
  for (const std::string name : {"..", "best-path", "latency"}) {
    auto run = run_of({measured(name + "/ldg/x", 9), measured(name + "/texture/x", 1)});
    run.context.suites = {{.name = name, .title = "Mine"}};
    EXPECT_TRUE(holds(report_json({{"", "", run}}), R"("id":"suite1","title":"Mine")")) << name;
  }
}

TEST(SelfDescription, ReadsAtTheLoopCounterStayApartFromSequentialOnes) {
  const std::string keys = "/sequential/element:u32/bytes:1024";
  const auto run = run_of({measured("read/constant" + keys, 2), measured("read/ldg" + keys, 1),
                           measured("read/constant" + keys + "/loop:counter", 1),
                           measured("read/ldg" + keys + "/loop:counter", 2)});
  const auto sections = nlohmann::json::parse(report_json({{"", "", run}}))["parts"][0]["sections"];
  for (const auto& [section, row, path] :
       {std::tuple(0, "loop counter", "constant"), std::tuple(1, "sequential", "ldg")}) {
    const auto& map = sections[section]["charts"][0]["map"];
    EXPECT_EQ(map["rows"], nlohmann::json({row}));
    EXPECT_EQ(map["tiles"][0][0]["paths"], nlohmann::json({path}));
  }
  EXPECT_TRUE(holds(sections.dump(), "Reads at the loop counter"));
}

TEST(SelfDescription, WhatWasFittedOnHopperIsNamedOnOtherChips) {
  auto run = recorded("h100");
  const auto mentions = [&](const std::string& words) {
    int count = 0;
    for (const std::string& text :
         {summary_text(run), summary_json(run, "", false), claims_text(run),
          claims_json(run, "", false), report_json({{"", "", run}})}) {
      count += holds(text, words) ? 1 : 0;
    }
    return count;
  };
  EXPECT_EQ(mentions("Hopper"), 0);
  run.context.gpu.compute_capability = "7.5";
  EXPECT_EQ(mentions("fitted on Hopper"), 5);
  EXPECT_EQ(mentions("The rules take tables"), 0);  // its latencies show that they fit
  std::erase_if(run.cases, [](const CaseResult& result) { return result.id.suite == "latency"; });
  EXPECT_EQ(mentions("The rules take tables"), 3);
}

}  // namespace
}  // namespace readpath::made_up
