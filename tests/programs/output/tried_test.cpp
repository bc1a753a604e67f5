#include <nlohmann/json.hpp>

#include <readpath/model/result_file.hpp>

#include "tests/programs/ptx/small_module.hpp"
#include "tests/programs/world.hpp"

namespace readpath::programs {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Told : public World {
 protected:
  Told() {
    add_kernel("crc", read_of("T"), 1000);
    add_kernel("tone", pointer_read(), 500);
    add_kernel("fir", read_of("U"), 33);
    for (const char* name : {"a\x1b[2J", "b"}) {
      capture_.kernels.push_back({.name = name, .obstacle = {Obstacle::no_ptx}});
    }
    script_.micros.insert({{"shared_replicated:T", 50}, {"shared:argument_1", 250}});
    script_.crashes = {"texture:T"};
    judged();
    record_.gpu = run_.context.gpu.name;
    run_.context.tried = saved_form(record_);
  }
};

TEST_F(Told, LinesAreAskedForOnlyWhereThereIsNoPatch) {
  setenv("COLUMNS", "200", 1);
  record_.kernels[0].tables[0].loads[0].file = "";
  record_.kernels[0].tables[0].loads[0].line = 0;
  ASSERT_NE(record_.kernels[0].diff, "");
  EXPECT_THAT(tried_text(record_), Not(HasSubstr("for source lines and a patch")));
  record_.kernels[0].diff.clear();
  EXPECT_THAT(tried_text(record_), HasSubstr("for source lines and a patch"));
}

TEST_F(Told, TheKernelsOfLibrariesTakeOneLine) {
  for (const char* library : {"PyTorch", "cuBLAS", "PyTorch"}) {
    record_.kernels.push_back(
        {.name = "vendors", .time_share = 0.1, .obstacle = {Obstacle::library_code, library}});
  }
  const std::string text = tried_text(record_);
  EXPECT_THAT(text, HasSubstr("no PTX for 3 kernels of PyTorch and cuBLAS, with 30.0% of the"));
  EXPECT_EQ(text.find("vendors"), std::string::npos);
}

TEST_F(Told, TheTextGivesTheAnswersFirstAndEachReasonOnce) {
  setenv("COLUMNS", "100", 1);
  const std::string text = tried_text(record_);
  unsetenv("COLUMNS");
  EXPECT_THAT(
      text,
      StartsWith("GPU time 15.3 to 5.83 ms, by 1 change (predicted from replays).\n"
                 "crc: move T to shared_replicated. 20× faster, 1,000 to 50.0 µs, same output.\n"
                 "tone: a question. Moving curve to shared would be 2.0× faster, 500 to 250 µs.\n"
                 "  Does anything write to `curve` while this kernel runs?\n"
                 "  If it is safe, add `--assume curve=read-only`\n"
                 "fir: leave it."));
  EXPECT_THAT(text,
              AllOf(HasSubstr("32 passes a read at crc.cu:7"), HasSubstr("`curve`, argument 1,"),
                    HasSubstr("The patch:\n" + record_.diff),
                    HasSubstr("T to texture in crc: it crashed"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(text.find("it has no PTX"), text.rfind("it has no PTX"));
}

TEST_F(Told, TheTextFitsItsColumns) {
  for (const int columns : {60, 80}) {
    setenv("COLUMNS", std::to_string(columns).c_str(), 1);
    std::istringstream text(tried_text(record_));
    unsetenv("COLUMNS");
    for (std::string line; std::getline(text, line);) {
      EXPECT_LE(std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; }),
                columns)
          << line;
    }
  }
}

TEST_F(Told, TheJsonHasCodeOnlyForAMove) {
  const json kernels = json::parse(tried_json(record_))["kernels"];
  const json &move = kernels[0]["best"], &ask = kernels[1]["best"], &leave = kernels[2]["best"];
  EXPECT_EQ(json({move["verdict"], ask["verdict"], leave["verdict"]}),
            json({"move", "ask", "leave"}));
  EXPECT_EQ(move["moves"], json({{"T", "shared_replicated"}}));
  EXPECT_EQ(move["edit"], record_.diff);
  EXPECT_EQ(json({move["speedup"], ask["speedup"], leave["speedup"]}), json({20, 2, 1}));
  EXPECT_EQ(ask["assume"], json({"curve=read-only"}));
  EXPECT_THAT(ask["question"].get<std::string>(), HasSubstr("curve"));
  EXPECT_EQ(json({ask["moves"], leave["moves"]}), json({json::object(), json::object()}));
  for (const json& unknown : {ask["edit"], leave["edit"], move["question"], kernels[3]["best"],
                              kernels[3]["time_share"]}) {
    EXPECT_TRUE(unknown.is_null());
  }
}

TEST_F(Told, TheResultFileLosesNothingAndHoldsNoSentence) {
  const Record read = record_in(parse_run(to_json(run_), "try.json"), "try.json");
  EXPECT_EQ(tried_json(read), tried_json(record_));
  EXPECT_EQ(tried_text(read), tried_text(record_));
  EXPECT_THAT(run_.context.tried.text,
              AllOf(Not(HasSubstr("faster,")), Not(HasSubstr("Does any"))));
}

TEST_F(Told, ADamagedRecordIsRefusedByName) {
  const json whole = json::parse(run_.context.tried.text);
  for (const auto& [place, value] :
       std::map<std::string, json>{{"/kernels/0/moved", 99},
                                   {"/kernels/0/verdict", "odd"},
                                   {"/kernels/0/tables", json::array()},
                                   {"/time_ns", "x"},
                                   {"/form", 3}}) {
    json damaged = whole;
    damaged[json::json_pointer(place)] = value;
    run_.context.tried.text = damaged.dump();
    EXPECT_THAT(ptx::error_of([&] { record_in(run_, "try.json"); }),
                StartsWith("try.json: context"))
        << place;
  }
}

TEST_F(Told, ThePageOpensWithTheGainAChartAndTheDiff) {
  const std::vector<Section> sections = tried_sections(record_);
  EXPECT_THAT(sections[0].sentences[0], StartsWith("GPU time 15.3 to 5.83 ms"));
  EXPECT_THAT(sections[0].sentences[2], HasSubstr("--assume curve=read-only"));
  EXPECT_THAT(sections[0].listings.at(0).lines,
              ::testing::ElementsAre("crc: T to shared_replicated"));
  const std::vector<Series>& drawn = sections[0].charts.at(0).panels.at(0).series;
  EXPECT_EQ(drawn.at(0).label, "→ T to shared_replicated");
  EXPECT_NEAR(std::ranges::find(drawn, "as written", &Series::label)->points.at(0).y.median, 20,
              1e-6);
  EXPECT_TRUE(sections[0].charts[0].panels.at(1).series.at(0).points.at(0).doubtful);
  const std::vector<Cell>& fastest = sections[1].tables[0].rows[0];
  EXPECT_EQ(std::pair(fastest[0].mark, fastest[2].text),
            std::pair(Mark::chosen, std::string("20×")));
  EXPECT_EQ(sections.back().title, "2 kernels not tried");
}

TEST(ReleasedResult, OpensWhole) {
  const Record record =
      record_in(load_run(READPATH_SOURCE_DIR "/tests/released/fixtures/tried.json"), "tried.json");
  const json kernel = json::parse(tried_json(record))["kernels"][0];
  EXPECT_EQ(kernel["best"]["moves"], json({{"tab", "ldg"}}));
  EXPECT_EQ(kernel["variants"].size(), 7);
  EXPECT_EQ(kernel["variants"][6]["moves"], json({{"tab", "shared_replicated"}}));
  EXPECT_EQ(kernel["variants"][6]["time_ns"]["median"], 4118.4);
  EXPECT_EQ(kernel["tables"][0]["loads"][0]["reads"], 1024);
  EXPECT_THAT(
      tried_text(record),
      AllOf(StartsWith("look: move tab to ldg. 1.85× faster, 7.41 to 4.00 µs, same output."),
            HasSubstr("launch 2 of 3"), HasSubstr("__ldg(&tab[i])"), HasSubstr("Version 0.2.0")));
}

TEST(ReleasedResult, HasItsJointMovesReadBackAndItsPathsShortened) {
  readpath::Run run;
  run.context.tried.text = R"({"kernels": [{
      "tables": [{"name": "a", "lines": [{"file": "/home/ann/k.cu"}]}, {"name": "t<1, 2>"}, {"name": "b"}, {"name": "c"}],
      "variants": [{"status": "ok", "moves": "a, t<1, 2> and b to ldg, c to shared"}]}]})";
  const json kernel = json::parse(tried_json(record_in(run, "")))["kernels"][0];
  EXPECT_EQ(kernel["variants"][0]["moves"],
            json({{"a", "ldg"}, {"t<1, 2>", "ldg"}, {"b", "ldg"}, {"c", "shared"}}));
  EXPECT_EQ(kernel["tables"][0]["loads"][0]["file"], "k.cu");
}

}  // namespace
}  // namespace readpath::programs
