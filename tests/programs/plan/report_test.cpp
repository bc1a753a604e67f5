#include <nlohmann/json.hpp>

#include <readpath/analysis/report.hpp>
#include <readpath/model/result_file.hpp>

#include "support.hpp"

namespace readpath::tryout {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

Report sample_report() {
  const Lookups code;
  KernelReport crc{"_Z3crcILi4EEvPj", 21, 2, 0.4, code.tables};
  crc.tables[code.index_of("T")].loads[0].passes = 30.2;
  crc.variants = {timed({}, 1000),
                  timed(code.move("T", Path::shared_replicated), 50),
                  {code.move("T", Path::texture), Standing::failed, "it crashed"}};
  reach_verdict(crc, 0);
  crc.edit = edit_text(edit_steps(code.to_make(crc.variants[1].moves)));
  KernelReport fir{"fir", 1,           1,
                   -1,    code.tables, {timed({}, 33), timed(code.move("T", Path::ldg), 37)}};
  reach_verdict(fir, 0);
  return {"GPU",
          0,
          {crc,
           fir,
           {.name = "a\x1b[2J", .reason = "it has no PTX"},
           {.name = "b", .reason = "it has no PTX"}}};
}

TEST(ReportText, GivesTheAnswersFirstAndEachReasonOnce) {
  const std::string text = report_text(sample_report(), 100);
  EXPECT_THAT(text,
              StartsWith("crc<4>: move T to shared_replicated. 20× faster, 1,000 to 50.0 µs, same "
                         "output.\nfir: leave it."));
  EXPECT_THAT(text,
              AllOf(HasSubstr("30 passes a read at crc.cu:31"),
                    HasSubstr("T to texture in crc<4>: it crashed."), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(text.find("it has no PTX"), text.rfind("it has no PTX"));
}

TEST(ReportText, FitsItsColumns) {
  for (const std::size_t columns : {60, 80}) {
    std::istringstream text(report_text(sample_report(), columns));
    for (std::string line; std::getline(text, line);) {
      EXPECT_LE(std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; }),
                columns)
          << line;
    }
  }
}

TEST(Conclusions, ReachThePageThroughTheResultFile) {
  readpath::Run run;
  run.context.gpu.name = "GPU";
  run.context.tried = conclusions_of(sample_report());
  const std::string page = readpath::report_json({{"", "", parse_run(to_json(run), "try.json")}});
  const auto sections = nlohmann::json::parse(page)["parts"][0]["sections"];
  EXPECT_THAT(sections[0]["sentences"][0].get<std::string>(),
              StartsWith("crc<4>: move T to shared_replicated. 20× faster"));
  const auto& crc = sections[1];
  EXPECT_EQ(crc["tables"][0]["rows"][0][0]["mark"], "chosen");
  EXPECT_EQ(crc["tables"][0]["rows"][0][2]["text"], "20×");
  EXPECT_THAT(crc["tables"][0]["rows"][2].dump(),
              AllOf(HasSubstr("FAILED"), HasSubstr("it crashed")));
  EXPECT_THAT(crc["tables"][1]["rows"][0].dump(), AllOf(HasSubstr("crc.cu:31"), HasSubstr("30.2")));
  EXPECT_THAT(crc["listings"].dump(), HasSubstr("__shared__"));
  EXPECT_TRUE(sections[2]["listings"].empty());
  EXPECT_EQ(sections[3]["title"], "2 kernels not tried");
}

TEST(ReportJson, HasNullForWhatIsNotKnown) {
  using nlohmann::json;
  const json kernels = json::parse(report_json(sample_report()))["kernels"];
  EXPECT_EQ(kernels[0]["demangled"], "void crc<4>(unsigned int*)");
  EXPECT_EQ(kernels[0]["best"]["moves"], json({{"T", "shared_replicated"}}));
  EXPECT_EQ(kernels[0]["best"]["speedup"], 20);
  EXPECT_EQ(kernels[0]["variants"][0]["moves"], json::object());
  EXPECT_EQ(kernels[0]["variants"][2]["status"], "failed");
  EXPECT_EQ(kernels[1]["best"]["moves"], json::object());
  for (const json& unknown : {kernels[0]["variants"][2]["time_ns"], kernels[1]["time_share"],
                              kernels[1]["best"]["edit"], kernels[2]["best"]}) {
    EXPECT_TRUE(unknown.is_null());
  }
}

TEST(ReportJson, SurvivesTheWayOutOfTheReplay) {
  Report report = sample_report();
  const std::string before = report_json(report);
  for (KernelReport& kernel : report.kernels) kernel = unpack(pack({kernel})).kernel;
  EXPECT_EQ(report_json(report), before);
}

}  // namespace
}  // namespace readpath::tryout
