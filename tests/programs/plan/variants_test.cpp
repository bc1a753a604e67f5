#include "programs/plan/trials/gain.hpp"
#include "programs/plan/trials/output_check.hpp"
#include "programs/plan/verdict/ranking.hpp"
#include "support.hpp"

namespace readpath::programs {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> paths_in(const std::vector<Moves>& variants) {
  std::vector<std::string> all;
  for (const Moves& moves : variants) {
    all.emplace_back();
    for (const ptx::Move& move : moves)
      all.back() += (all.back().empty() ? "" : "+") + name_of(move.path);
  }
  return all;
}

TEST(ChoiceOfMoves, TakesEveryOtherPath) {
  Lookups code;
  EXPECT_THAT(
      paths_in(single_moves(code.module, code.kernel, code.facts, {.tables = {"T"}}, code.tables)),
      ElementsAre("constant_indexed", "ldg", "global", "texture", "shared", "shared_replicated"));
  EXPECT_FALSE(code.tables[code.index_of("T")].left_out);
  EXPECT_EQ(code.tables[code.index_of("U")].left_out.kind, LeftOut::not_selected);
}

TEST(ChoiceOfMoves, SaysWhyThePathThatWasAskedForDoesNotSuit) {
  Lookups code;
  const Wishes wishes{.tables = {"T"}, .paths = {Path::shuffle}};
  EXPECT_TRUE(single_moves(code.module, code.kernel, code.facts, wishes, code.tables).empty());
  EXPECT_THAT(code.tables[code.index_of("T")].left_out.detail, ::testing::HasSubstr("32 entries"));
}

TEST(ChoiceOfMoves, LeavesAStreamUnlessItIsNamed) {
  for (const bool named : {false, true}) {
    Lookups code;
    TableRecord& pointer = code.tables[code.index_of("p")];
    pointer.streamed = true;
    Wishes wishes{.paths = {Path::shared}};
    if (named) wishes.tables = {"argument 1"};
    EXPECT_EQ(single_moves(code.module, code.kernel, code.facts, wishes, code.tables).size(),
              named ? 1 : 4);
    EXPECT_EQ(!pointer.left_out, named);
  }
}

TEST(ChoiceOfMoves, JoinsTheWinnersAndWhatGainedOnOnePath) {
  const Lookups code;
  std::vector<VariantRecord> singles = {timed({}, 100),
                                        timed(code.move("T", Path::ldg), 70),
                                        timed(code.move("T", Path::shared), 50),
                                        timed(code.move("U", Path::texture), 80),
                                        timed(code.move("U", Path::shared), 120),
                                        timed(code.move("G", Path::ldg), 98)};
  EXPECT_THAT(paths_in(joint_moves(singles)), ElementsAre("shared+texture", "ldg+ldg"));
  singles[2].doubts = {{Doubt::shared_room}};
  EXPECT_THAT(paths_in(joint_moves(singles)),
              ElementsAre("ldg+texture", "ldg+ldg", "shared+texture"));
}

VariantRecord on(Path path, double micros, double spread = 0.002) {
  VariantRecord variant = timed({{0, path}}, micros, spread);
  variant.saving_ns = 1;
  return variant;
}

// The variant that is advised, from 1; 0 to leave it, and -1 without a verdict.
int best_of(std::vector<VariantRecord> variants, double original = 100, double machine_code = 0) {
  KernelRecord kernel{.variants = std::move(variants),
                      .machine_code_ns = timed({}, machine_code).time_ns};
  kernel.variants.insert(kernel.variants.begin(), timed({}, original));
  if (obstacle_to_verdict(kernel)) return -1;
  rank(kernel, [](std::size_t) { return true; });
  return static_cast<int>(kernel.moved.value_or(0));
}

TEST(Ranking, NeedsFivePercentAndMoreThanTheNoise) {
  EXPECT_EQ(best_of({on(Path::ldg, 94.9)}), 1);
  EXPECT_EQ(best_of({on(Path::ldg, 95.1)}), 0);
  EXPECT_EQ(best_of({on(Path::ldg, 90, 0.15)}), 0);
  EXPECT_EQ(best_of({on(Path::ldg, 3.6)}, 4), 0);
}

TEST(Ranking, TakesTheSimplestOfThoseWithinFivePercent) {
  VariantRecord two = on(Path::ldg, 49.9);
  two.moves.push_back({1, Path::ldg});
  EXPECT_EQ(best_of({two, on(Path::shared, 50), on(Path::ldg, 52)}), 3);
  EXPECT_EQ(best_of({on(Path::shared, 50), on(Path::ldg, 53)}), 1);
}

TEST(Ranking, AsksMoreOfACopyForEachLane) {
  EXPECT_EQ(best_of({on(Path::shared_replicated, 41), on(Path::shared, 50)}), 2);
  EXPECT_EQ(best_of({on(Path::shared_replicated, 39), on(Path::shared, 50)}), 1);
  EXPECT_EQ(best_of({on(Path::shared_replicated, 90), on(Path::shared, 99)}), 1);
}

TEST(Ranking, NeverAdvisesWhatIsNotChecked) {
  for (const Standing::Kind standing : {Standing::failed, Standing::sums_unjudged}) {
    VariantRecord fastest = on(Path::shared, 1);
    fastest.standing = {standing};
    EXPECT_EQ(best_of({fastest, on(Path::ldg, 50)}), 2);
    EXPECT_EQ(best_of({fastest}), -1);
  }
}

TEST(Ranking, JudgesAnUnsteadyTimeByItsWorseEnd) {
  VariantRecord unsteady = on(Path::ldg, 90, 0.07);
  EXPECT_EQ(best_of({unsteady}), 1);
  unsteady.flags = {flag::kUnsteady};
  EXPECT_EQ(best_of({unsteady}), 0);
}

TEST(Ranking, IsWithheldWhenAnotherProcessHadTheGpu) {
  VariantRecord contended = on(Path::ldg, 10);
  contended.flags = {flag::kContended};
  EXPECT_EQ(best_of({contended}), -1);
}

TEST(Ranking, MustBeatTheProgramsOwnMachineCode) {
  EXPECT_EQ(best_of({on(Path::ldg, 80)}, 100, 70), 0);
  EXPECT_EQ(best_of({on(Path::ldg, 80)}, 100, 98), 1);
}

TEST(Prediction, TakesTheReplaysOverheadOffAShortLaunch) {
  EXPECT_DOUBLE_EQ(predicted_ns(8000, 11'000, 5000), 2000);
  EXPECT_DOUBLE_EQ(predicted_ns(50'000, 104'000, 54'000), 25'000);
  EXPECT_DOUBLE_EQ(predicted_ns(200'000, 100'000, 150'000), 300'000);
}

TEST(OutputCheck, IsExactOutsideAtomicSums) {
  const auto standing = [](ptx::Difference found) {
    return standing_of({.differences = {found}}, {.spread = {{0, 5, 0.25, true}}}).kind;
  };
  EXPECT_EQ(standing({}), Standing::ok);
  EXPECT_EQ(standing({0, 9, 2}), Standing::ok);
  EXPECT_EQ(standing({0, 9, 2.1}), Standing::sum_off);
  EXPECT_EQ(standing({1}), Standing::differs);
}

TEST(OutputCheck, SaysWhenEqualityProvesNothing) {
  const Baseline varies{.spread = {{4}, {}}};
  EXPECT_EQ(standing_of({.differences = {{9}, {}}}, varies).kind, Standing::output_varies);
  EXPECT_EQ(standing_of({.differences = {{9}, {1}}}, varies).kind, Standing::differs);
  const Baseline idle{.spread = {{}}, .changes_nothing = true};
  EXPECT_EQ(standing_of({.differences = {{}}}, idle).kind, Standing::changes_nothing);
  EXPECT_EQ(standing_of({.differences = {{9}}}, idle).kind, Standing::differs);
  EXPECT_EQ(standing_of({.differences = {{0, 1, 1e-9}}}, {.spread = {{}}}).kind,
            Standing::sums_unjudged);
}

}  // namespace
}  // namespace readpath::programs
