#include <readpath/model/result_file.hpp>

#include "../../../cli/files/shareable.hpp"
#include "imaginary_program.hpp"

namespace readpath {
namespace {

using SavedCommand = imaginary::ProgramTest;

TEST_F(SavedCommand, RunAndValidateSaveNoFolderAboveTheWorkingOne) {
  const std::string here = std::filesystem::current_path();
  tamper = [](readpath::Run& run) { run.context.counters_note = "no /home/jo/lib/cupti.so here"; };
  extend = [](Program& program) {
    program.suites[0].groups = [](const Sweep& /*sweep*/) {
      return std::vector<Group>{{{parse_case_name("read/ldg/uniform/element:u32/bytes:64")},
                                 [](const Gpu& /*gpu*/) { return TrialFactory(); }}};
    };
    program.suites.resize(1);
    program.measure = [](const std::vector<Group>& groups, const MeasureOptions& /*options*/,
                         const Observer& /*observer*/) {
      return readpath::Run{.context = {.complete = true, .counters_note = "/home/jo/a.so is old"},
                           .cases = {{groups.at(0).cases.at(0), Status::unsupported}}};
    };
  };
  readpath("run --out=" + here + "/runs/a.json");
  const RunContext run = load_run("runs/a.json").context;
  EXPECT_EQ(run.command, "readpath run --out=runs/a.json");
  EXPECT_EQ(run.counters_note, "a.so is old");

  extend = [](Program& /*program*/) {};
  readpath("validate --count 2 --from " + here + "/run.json --out " + here + "/b.json");
  const RunContext check = load_run("b.json").context;
  EXPECT_EQ(check.command, "readpath validate --count 2 --from run.json --out b.json");
  EXPECT_EQ(check.counters_note, "no cupti.so here");
}

TEST_F(SavedCommand, APathOutsideKeepsItsBaseNameAndAHomeFolderNotEvenThat) {
  const std::string here = std::filesystem::current_path();
  EXPECT_EQ(cli::shareable_path(here + "-other/a/b.json"), "b.json");
  EXPECT_EQ(cli::shareable_path("a/../../secret/kept/"), "kept");
  EXPECT_EQ(cli::shareable_path(here), ".");
  EXPECT_EQ(cli::shareable_path("/dev/stdout"), "/dev/stdout");
  EXPECT_EQ(cli::shareable_path("/home/jo/"), "~");
  std::filesystem::current_path("/");
  EXPECT_EQ(cli::shareable_path("/data/a.json"), "data/a.json");
  EXPECT_EQ(cli::shareable_path("/home/jo/work/a.json"), "a.json");
}

TEST_F(SavedCommand, OfAProgramOnlyTheBaseNameIsLeft) {
  const auto saved = [](std::vector<std::string> words) {
    words.insert(words.begin(), "/opt/x/readpath");
    return cli::shareable_command(words);
  };
  EXPECT_EQ(saved({"try", "--json", "--", "bin/app", "--token=x"}), "readpath try --json -- app");
  EXPECT_EQ(saved({"try", "--out", "/o/a.json", "app", "x"}), "readpath try --out a.json -- app");
  EXPECT_EQ(saved({"try", "--", "env", "A=x/y", "B=z", "./app", "x"}), "readpath try -- app");
  EXPECT_EQ(saved({"try", "--", "/lr=1/app", "x"}), "readpath try -- app");
  EXPECT_EQ(saved({"try", "--later", "--replay", "/o/kept"}), "readpath try --later --replay kept");
}

}  // namespace
}  // namespace readpath
