#include <cmath>

#include <readpath/model/result_file.hpp>

#include "model/support.hpp"
#include "sample_run.hpp"

namespace readpath {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string sample_with(std::string_view from, std::string_view to) {
  return replaced(to_json(sample_run()), from, to);
}

Run parse(const std::string& text) { return parse_run(text, "run.json"); }

testing::AssertionResult refused(const std::string& text, std::string_view cause) {
  return refuses([&] { parse(text); }, cause);
}

// The fixture never changes: it is what users' old files look like.
TEST(ResultFile, Schema1StillOpens) {
  const auto run = load_run(READPATH_SOURCE_DIR "/tests/model/results/fixtures/schema1.json");
  EXPECT_EQ(to_json(run), to_json(sample_run()));
  EXPECT_EQ(run.context.gpu.clock_mhz, 1500.5);
  EXPECT_EQ(run.cases.at(0).counters, (Figures{{"loads.sum", 123456789012}}));
  EXPECT_EQ(run.cases.at(1).counters, std::nullopt);
  EXPECT_EQ(run.cases.at(2).status, Status::failed);
}

TEST(ResultFile, AMinimalFileOpensAndTheNameOrdersItsParams) {
  const auto run = parse(R"({"context": {"readpath": {"schema": 1, "gpu": {"name": "G"}}},
    "cases": [{"name": "a/b/c/z:1/y:2", "params": {"y": 2, "z": 1}, "status": "ok", "new": [{}]}]})");
  EXPECT_EQ(run.cases.at(0).id.name(), "a/b/c/z:1/y:2");
  EXPECT_FALSE(run.cases.at(0).cycles);
}

TEST(ResultFile, ASuiteReadsBackAsDeclaredAndOutranksTheReleasedOne) {
  auto run = sample_run();
  run.context.suites = {{"update",
                         Metric::cycles,
                         "u",
                         "t",
                         "d",
                         {"a"},
                         false,
                         Finding::caches,
                         {{"p", "v"}},
                         {"c"},
                         false,
                         {"error"}}};
  const auto read = parse(to_json(run));
  EXPECT_EQ(to_json(read), to_json(run));
  const SuiteInfo suite = suite_info("update", read.context.suites);
  EXPECT_EQ(suite.ranked_by, Metric::cycles);
  EXPECT_EQ(suite.finding, Finding::caches);
  EXPECT_EQ(suite.unit + suite.title + suite.description + suite.axes.at(0) +
                suite.unit_by_pattern.at("p") + suite.controls.at(0) + suite.shown_details.at(0),
            "utdavcerror");
  EXPECT_FALSE(suite.times_host || suite.rivals);
  EXPECT_TRUE(suite_info("update").times_host);

  EXPECT_EQ(parse(replaced(to_json(run), "\"finding\": \"caches", "\"finding\": \"later"))
                .context.suites.at(0)
                .finding,
            Finding::none);
  EXPECT_TRUE(refused(replaced(to_json(run), "\"cycles\",", "\"watts\","),
                      "suites[0].ranked_by must be cycles or time_ns"));
}

TEST(ResultFile, AnObjectWhoseFieldsAreUnknownIsKeptWhole) {
  auto run = sample_run();
  EXPECT_EQ(to_json(run).find("tried"), std::string::npos);
  EXPECT_EQ(parse(to_json(run)).context.witness.text, "");

  run.context.tried.text = R"({"a":[1,0.123456789012,null,{"b":"é\""}],"c":{}})";
  run.context.witness.text = "{}";
  const std::string saved = to_json(run);
  EXPECT_NE(saved.find("\"tried\": {\n"), std::string::npos);
  EXPECT_EQ(parse(saved).context.tried.text, run.context.tried.text);
  EXPECT_EQ(parse(saved).context.witness.text, "{}");
  EXPECT_TRUE(refused(replaced(saved, "\"witness\": {}", "\"witness\": []"),
                      "context.readpath.witness must be an object, not []"));

  run.context.witness.text = "[]";
  EXPECT_THROW(to_json(run), std::invalid_argument);
}

TEST(ResultFile, ACaseSaysWhetherItWaitsForTheHostAndAnOldOnesNameTells) {
  const auto waits = [](const char* name, std::optional<bool> said) {
    auto run = sample_run();
    run.cases = {{.id = parse_case_name(name), .waits_for_host = said}};
    return waits_for_host(parse(to_json(run)).cases.at(0));
  };
  EXPECT_TRUE(waits("mine/ldg/random", true));
  EXPECT_FALSE(waits("update/ldg/uniform", false));
  for (const char* name : {"update/ldg/uniform", "recurrence/ldg/sequential", "structs/ldg/uniform",
                           "alternatives/ldg/uniform", "advice/param/uniform/launches:32"}) {
    EXPECT_TRUE(waits(name, std::nullopt)) << name;
  }
  for (const char* name : {"mine/ldg/random", "reuse/ldg/random", "advice/param/uniform/reads:8"}) {
    EXPECT_FALSE(waits(name, std::nullopt)) << name;
  }
}

TEST(ResultFile, AFailureKeepsItsKindAndAnOldOneGetsItFromItsMessage) {
  const auto failure = [](const std::string& fields) {
    return parse(R"({"context": {"readpath": {"schema": 1, "gpu": {"name": "G"}}},
      "cases": [{"name": "a/b/c", "status": "failed", )" +
                 fields + "}]}")
        .cases.at(0)
        .failure;
  };
  EXPECT_EQ(failure(R"("reason": "output 0 is 1, but the CPU reference has 2")"),
            Failure::wrong_output);
  EXPECT_EQ(failure(R"("reason": "f failed: out of memory (cudaErrorMemoryAllocation).")"),
            Failure::out_of_memory);
  EXPECT_EQ(failure(R"("reason": "f failed: x (cudaErrorIllegalAddress).")"), Failure::cuda_error);
  EXPECT_EQ(failure(R"("reason": "no CPU reference", "failure": "other")"), Failure::other);

  auto run = sample_run();
  run.cases.at(2).failure = Failure::out_of_memory;
  EXPECT_EQ(parse(to_json(run)).cases.at(2).failure, Failure::out_of_memory);
  EXPECT_EQ(parse(to_json(run)).cases.at(0).failure, Failure::none);
}

TEST(ResultFile, SkippingTheRowsKeepsAllElse) {
  auto run = sample_run();
  run.context.command = R"(\"benchmarks": [)";
  run.benchmarks.at(0).name = R"(]}\"]\)";
  const std::string text = to_json(run);
  run.benchmarks.clear();
  EXPECT_EQ(to_json(parse_run(text, "run.json", Rows::skip)), to_json(run));
}

TEST(ResultFile, SkippingTheRowsStillNamesFaultsAroundThem) {
  const auto skipping = [](const std::string& text, std::string_view cause) {
    return refuses([&] { parse_run(text, "run.json", Rows::skip); }, cause);
  };
  EXPECT_TRUE(skipping("{\"benchmarks\" :\n[{},\n{}],\n?}", "line 4"));
  EXPECT_TRUE(skipping(R"({"benchmarks": [{}, {)", "truncated"));
  const std::string whole = to_json(sample_run());
  EXPECT_TRUE(skipping(whole.substr(0, whole.size() - 4), "truncated"));
  EXPECT_TRUE(skipping(whole + whole, "not valid JSON"));
  EXPECT_TRUE(skipping(R"({"benchmarks": [{}]})", "plain Google Benchmark"));
}

TEST(ResultFile, OpensAsWindowsSavesIt) {
  const std::string clean = to_json(sample_run());
  std::string crlf;
  for (const char letter : clean) crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
  const std::u16string wide(crlf.begin(), crlf.end());
  for (const std::string& text : {"\ufeff" + crlf, as_utf16(u"\ufeff" + wide, false),
                                  as_utf16(u"\ufeff" + wide, true), as_utf16(wide, false)}) {
    EXPECT_EQ(to_json(parse(text)), clean);
  }
  std::u16string named = u"\ufeff" + wide;
  named.replace(named.find(u"Made-up"), 7, u"\u00e9\u20ac\U0001F600");
  EXPECT_EQ(parse(as_utf16(named, false)).context.gpu.name, "\u00e9\u20ac\U0001F600 GPU");
}

TEST(ResultFile, InvalidUtf8CostsOnlyItsLetter) {
  auto run = sample_run();
  run.context.host.host_name = "caf\xe9";
  EXPECT_EQ(parse(to_json(run)).context.host.host_name, "caf\ufffd");
  EXPECT_EQ(parse(sample_with("node", "caf\xe9")).context.host.host_name, "caf\ufffd");
}

TEST(ResultFile, WhatIsNotFiniteBecomesUnknown) {
  auto run = sample_run();
  run.cases[0].cycles = Estimate{NAN, 1, 2};
  run.cases[0].passes.measured = INFINITY;
  run.cases[0].counters = Figures{{"bad", NAN}, {"good", 1}};
  run.benchmarks[0].real_time = NAN;
  const auto read = parse(to_json(run));
  EXPECT_FALSE(read.cases[0].cycles);
  EXPECT_FALSE(read.cases[0].passes.measured);
  EXPECT_EQ(read.cases[0].counters, (Figures{{"good", 1}}));
  EXPECT_EQ(read.benchmarks.size(), 8);
}

TEST(ResultFile, ALabelCannotReplaceAField) {
  auto run = sample_run();
  run.context.labels = {{"readpath", "x"}, {"num_cpus", "y"}};
  EXPECT_EQ(parse(to_json(run)).context.labels, run.context.labels);
}

TEST(ResultFile, EveryTruncationIsRefused) {
  const std::string text = to_json(sample_run());
  for (std::size_t length = 1; length + 1 < text.size(); length += 37) {
    EXPECT_TRUE(refused(text.substr(0, length), "run.json: it is truncated")) << length;
  }
}

TEST(ResultFile, OtherFilesAreNamedForWhatTheyAre) {
  EXPECT_TRUE(refused(" \n", "it is empty"));
  EXPECT_TRUE(refused("name,time\n", "not valid JSON"));
  EXPECT_TRUE(refused("[1]", "not a readpath result file"));
  EXPECT_TRUE(refused("\x1f\x8b\x08", "gzip"));
  EXPECT_TRUE(refused(R"({"context": {}, "benchmarks": []})", "plain Google Benchmark"));
  EXPECT_TRUE(refused(sample_with("\"schema\": 1", "\"schema\": 2"), "schema 2, newer"));
  EXPECT_TRUE(refuses([] { load_run(READPATH_SOURCE_DIR); }, "is a folder"));
  EXPECT_TRUE(refuses([] { load_run("absent.json"); }, "absent.json: No such file"));
}

TEST(ResultFile, FaultsAreLocated) {
  EXPECT_TRUE(refused(sample_with(":7.5", ":\"7.5\""), "cases[0].cycles.median must be a number"));
  EXPECT_TRUE(refused(sample_with(":7.5", ":9"), "cases[0].cycles must have 0 <= low <= median"));
  EXPECT_TRUE(refused(sample_with(":7.5", ":1e999"), "overflow"));
  EXPECT_TRUE(refused(sample_with(":7.5", ":NaN"), "not valid JSON"));
  EXPECT_TRUE(refused(sample_with("\"sms\": 10", "\"sms\": 1e30"), "gpu.sms is too large"));
  EXPECT_TRUE(refused(sample_with("\"failed\"", "\"odd\""), "cases[2].status must be ok,"));
  EXPECT_TRUE(refused(sample_with("[\"unsteady\"]", "3"), "cases[0].flags must be an array"));
  EXPECT_TRUE(refused(sample_with("\"cases\"", "\"other\""), "cases is missing"));
  auto run = sample_run();
  run.cases.push_back(run.cases[1]);
  EXPECT_TRUE(refused(to_json(run), "cases[3] is a duplicate"));
}

TEST(ResultFile, LimitsAreStated) {
  EXPECT_TRUE(refused(std::string(1000000, '['), "limit of 64 levels"));
  EXPECT_TRUE(refused(std::string(kMaxResultBytes + 1, ' '), "limit of 64 MiB"));
  const std::string brackets = "\\\"" + std::string(100, '[');
  EXPECT_EQ(parse(sample_with("node", brackets)).context.host.host_name, brackets.substr(1));
}

TEST(ResultFile, ALargeRunStaysSmall) {
  auto run = sample_run();
  CaseResult result = run.cases[0];
  result.id = parse_case_name(
      "read/shared_replicated/divergent/element:u32/bytes:16384/distinct:8/stride:1");
  result.time_ns = result.cycles = Estimate{1e5 / 3, 1e5 / 7, 2e5 / 3};
  result.counters.emplace();
  for (char i = 'a'; i < 'g'; ++i) (*result.counters)[std::string(55, i)] = 1e9 / 7;
  run.cases.assign(900, result);
  run.benchmarks.assign(8100, {result.id.name() + "/iterations:1/repeats:9/manual_time", 899, 9, 8,
                               1, 1e6 / 3, 1e6 / 7, 1.0 / 3});
  EXPECT_LT(to_json(run).size(), 5'000'000);
}

}  // namespace
}  // namespace readpath
