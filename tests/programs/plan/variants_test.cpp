#include "programs/plan/output_check.hpp"
#include "support.hpp"

namespace readpath::tryout {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> paths_in(const std::vector<Variant>& variants) {
  std::vector<std::string> all;
  for (const Variant& variant : variants) {
    std::string paths;
    for (const ptx::Move& move : variant.moves)
      paths += (paths.empty() ? "" : "+") + name_of(move.path);
    all.push_back(paths + (variant.status == Standing::unsupported ? "!" : ""));
  }
  return all;
}

TEST(ChoiceOfMoves, TakesEveryOtherPathAndSaysWhichDoNotFit) {
  Lookups code;
  code.facts.shared_limit = 16 << 10;
  EXPECT_THAT(
      paths_in(single_moves(code.module, code.kernel, code.facts, {{"T"}}, code.tables)),
      ElementsAre("constant_indexed", "ldg", "global", "texture", "shared", "shared_replicated!"));
  EXPECT_EQ(code.tables[code.index_of("T")].reason, "");
  EXPECT_EQ(code.tables[code.index_of("U")].reason, "--table leaves it out");
}

TEST(ChoiceOfMoves, LeavesAStreamUnlessItIsNamed) {
  for (const bool named : {false, true}) {
    Lookups code;
    TableReport& pointer = code.tables[code.index_of("p")];
    pointer.streamed = true;
    Wishes wishes{.paths = {Path::shared}};
    if (named) wishes.tables = {"argument 1"};
    EXPECT_EQ(single_moves(code.module, code.kernel, code.facts, wishes, code.tables).size(),
              named ? 1 : 4);
    EXPECT_EQ(pointer.reason.empty(), named);
  }
}

TEST(ChoiceOfMoves, JoinsTheWinnersAndWhatGainedOnOnePath) {
  const Lookups code;
  const std::vector<Variant> singles = {timed({}, 100),
                                        timed(code.move("T", Path::ldg), 70),
                                        timed(code.move("T", Path::shared), 50),
                                        timed(code.move("U", Path::ldg), 80),
                                        timed(code.move("U", Path::shared), 120),
                                        timed(code.move("G", Path::ldg), 98)};
  EXPECT_THAT(paths_in(joint_moves(code.module, code.kernel, code.facts, singles)),
              ElementsAre("shared+ldg", "ldg+ldg+ldg"));
}

Variant on(Path path, double micros, double spread = 0.002) {
  return timed({{0, path}}, micros, spread);
}

KernelReport judged(std::vector<Variant> variants, double original = 100, double machine_code = 0) {
  KernelReport report{.variants = std::move(variants),
                      .machine_code_ns = timed({}, machine_code).time_ns};
  report.variants.insert(report.variants.begin(), timed({}, original));
  reach_verdict(report, 0);
  return report;
}

TEST(Verdict, NeedsFivePercentAndMoreThanTheNoise) {
  EXPECT_EQ(judged({on(Path::ldg, 94.9)}).best, 1);
  EXPECT_EQ(judged({on(Path::ldg, 95.1)}).best, 0);
  EXPECT_EQ(judged({on(Path::ldg, 90, 0.15)}).best, 0);
  EXPECT_EQ(judged({on(Path::ldg, 3.6)}, 4).best, 0);
}

TEST(Verdict, TakesTheSimplestOfThoseWithinFivePercent) {
  const Variant two = timed({{0, Path::ldg}, {1, Path::ldg}}, 49.9);
  EXPECT_EQ(judged({two, on(Path::shared, 50), on(Path::ldg, 52)}).best, 3);
  EXPECT_EQ(judged({on(Path::shared, 50), on(Path::ldg, 53)}).best, 1);
}

TEST(Verdict, AsksMoreOfACopyForEachLane) {
  EXPECT_EQ(judged({on(Path::shared_replicated, 41), on(Path::shared, 50)}).best, 2);
  EXPECT_EQ(judged({on(Path::shared_replicated, 39), on(Path::shared, 50)}).best, 1);
  EXPECT_EQ(judged({on(Path::shared_replicated, 90), on(Path::shared, 99)}).best, 1);
}

TEST(Verdict, NeverAdvisesWhatIsNotChecked) {
  for (const Standing status : {Standing::failed, Standing::unchecked}) {
    Variant fastest = on(Path::shared, 1);
    fastest.status = status;
    EXPECT_EQ(judged({fastest, on(Path::ldg, 50)}).best, 2);
    EXPECT_EQ(judged({fastest}).best, -1);
    EXPECT_EQ(Report{.kernels = {judged({fastest})}}.has_failure(), status == Standing::failed);
  }
}

TEST(Verdict, JudgesAnUnsteadyTimeByItsWorseEnd) {
  Variant unsteady = on(Path::ldg, 90, 0.07);
  EXPECT_EQ(judged({unsteady}).best, 1);
  unsteady.flags = {flag::kUnsteady};
  EXPECT_EQ(judged({unsteady}).best, 0);
}

TEST(Verdict, IsWithheldWhenAnotherProcessHadTheGpu) {
  Variant contended = on(Path::ldg, 10);
  contended.flags = {flag::kContended};
  EXPECT_EQ(judged({contended}).best, -1);
  EXPECT_THAT(judged({contended}).reason, HasSubstr("another process"));
}

TEST(Verdict, MustBeatTheProgramsOwnMachineCode) {
  const KernelReport report = judged({on(Path::ldg, 80)}, 100, 70);
  EXPECT_EQ(report.best, 0);
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("machine code takes 70.0 µs")));
  EXPECT_THAT(judged({on(Path::ldg, 80)}, 100, 98).warnings, ElementsAre());
}

TEST(OutputCheck, IsExactOutsideAtomicSums) {
  const OutputCheck check{{0, 5, 0.25, true}};
  EXPECT_EQ(check.judge({}).first, Standing::ok);
  EXPECT_EQ(check.judge({0, 9, 2}).first, Standing::ok);
  EXPECT_EQ(check.judge({0, 9, 2.1}).first, Standing::failed);
  EXPECT_EQ(check.judge({1}).first, Standing::failed);
}

TEST(OutputCheck, SaysWhenEqualityProvesNothing) {
  EXPECT_THAT(OutputCheck{.spread = {4}}.judge({}).second, HasSubstr("from run to run"));
  EXPECT_EQ(OutputCheck{.spread = {4}}.judge({9}).first, Standing::unchecked);
  EXPECT_EQ(OutputCheck{.changes_nothing = true}.judge({}).first, Standing::unchecked);
  EXPECT_EQ(OutputCheck{.changes_nothing = true}.judge({9}).first, Standing::failed);
  EXPECT_EQ(OutputCheck{}.judge({0, 1, 1e-9}).first, Standing::unchecked);
}

}  // namespace
}  // namespace readpath::tryout
