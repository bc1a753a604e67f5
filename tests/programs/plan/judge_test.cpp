// From a capture to a verdict, with a GPU that answers from a script.
#include "programs/output/tried/answers.hpp"
#include "programs/output/tried/words.hpp"
#include "tests/programs/ptx/small_module.hpp"
#include "tests/programs/world.hpp"

namespace readpath::programs {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// "move T to global", "ask T to shared", "leave".
std::string answer_of(const KernelRecord& kernel) {
  const std::string verdict = kind_names(Verdict::kKindNames)[kernel.verdict];
  const auto variant = kernel.verdict == Verdict::ask ? kernel.faster : kernel.moved;
  return variant ? verdict + ' ' + moves_in_words(kernel, kernel.variants[*variant]) : verdict;
}

const VariantRecord& variant_on(const KernelRecord& kernel, Path path) {
  return *std::ranges::find_if(kernel.variants, [=](const VariantRecord& one) {
    return one.moves.size() == 1 && one.moves[0].path == path;
  });
}

using OneKernel = World;

TEST_F(OneKernel, GetsTheOneWordWhereItIsLevelWithTheFastest) {
  add_kernel("k", read_of("T"));
  script_.micros.insert({{"global:T", 10.3}, {"ldg:T", 10}, {"shared:T", 10}});
  EXPECT_EQ(answer_of(judged()), "move T to global");
  EXPECT_EQ(record_.diff, "k: T to global\n");
  EXPECT_NEAR(record_.saving_ns, 897'000, 1);
  EXPECT_EQ(run_.cases.size(), 8);
}

TEST_F(OneKernel, MovesItsWinnersTogether) {
  add_kernel("k", read_of("T") + read_of("U"));
  script_.micros.insert({{"global:T", 60}, {"shared:U", 60}, {"global:T+U=shared", 20}});
  EXPECT_EQ(answer_of(judged()), "move U to shared, T to global");
  EXPECT_EQ(record_.changes, 2);
}

class LargeTable : public World {
 protected:
  LargeTable() {
    ptx_.replace(ptx_.find("sm_80"), 5, "sm_90");
    ptx_ += ".global .align 4 .b8 L[8192]; .global .align 4 .b8 M[8176];\n";
  }

  std::ptrdiff_t bulk_variants() {
    return std::ranges::count_if(judged().variants, [](const VariantRecord& variant) {
      return std::ranges::any_of(variant.moves, &ptx::Move::bulk);
    });
  }
};

TEST_F(LargeTable, IsTimedInBulkOnlyInCodeForSm90) {
  add_kernel("k", read_of("L", "global") + read_of("M", "global"));
  EXPECT_EQ(bulk_variants(), 1);
  ptx_.replace(ptx_.find("sm_90"), 5, "sm_89");
  EXPECT_EQ(bulk_variants(), 0);
}

TEST_F(LargeTable, IsCopiedInBulkWhereThatGainsAnotherTenth) {
  add_kernel("k", read_of("L", "global"));
  script_.micros.insert({{"shared:L", 50}, {"shared:L=bulk", 46}});
  EXPECT_EQ(answer_of(judged()), "move L to shared");
  script_.micros["shared:L=bulk"] = 44;
  EXPECT_EQ(answer_of(judged()), "move L to shared by bulk copy");
  EXPECT_EQ(record_.diff, "k: L to bulk\n");
  EXPECT_THAT(tried_json(record_), ::testing::ContainsRegex(R"("bulk": \[\s*"L")"));
  run_.context.tried = saved_form(record_);
  EXPECT_EQ(answer_of(record_in(run_, "saved").kernels.at(0)), "move L to shared by bulk copy");
  script_.micros["shared:L"] = 120;
  EXPECT_EQ(answer_of(judged()), "move L to shared by bulk copy");
}

TEST_F(LargeTable, MustGainAsMuchInBulkBesideOtherMoves) {
  add_kernel("k", read_of("T") + read_of("L", "global"));
  script_.micros.insert({{"global:T", 60}, {"shared:L", 70}, {"shared:L=bulk", 60}});
  script_.micros.insert({{"global:T+L=shared", 30}, {"global:T+L=bulk", 28}});
  EXPECT_EQ(answer_of(judged()), "move L to shared, T to global");
  script_.micros["global:T+L=bulk"] = 20;
  EXPECT_EQ(answer_of(judged()), "move L to shared by bulk copy, T to global");
}

TEST_F(LargeTable, GetsTheLoopIfTheBulkPatchFails) {
  add_kernel("k", read_of("L", "global"));
  script_.micros.insert({{"shared:L", 50}, {"shared:L=bulk", 30}});
  source_.rebuilt["k: L to bulk\n"] = {"unknown instruction"};
  EXPECT_EQ(answer_of(judged()), "move L to shared");
}

TEST_F(OneKernel, IsJudgedByAllItsLaunchesTogether) {
  capture::Kernel& kernel = add_kernel("k", read_of("G", "global"));
  add_launches(kernel, 11, 8, 100);
  script_.micros.insert({{"k#2/shared:G", 50}, {"k#11/shared:G", 400}});
  EXPECT_EQ(answer_of(judged()), "leave");
  script_.micros["k#11/shared:G"] = 110;
  EXPECT_EQ(answer_of(judged()), "move G to shared");
  EXPECT_NEAR(record_.saving_ns, 500'000 - 80'000, 1);
}

TEST_F(OneKernel, GetsNoVerdictFromLaunchesThatHoldLittleOfItsTime) {
  capture::Kernel& kernel = add_kernel("k", read_of("T"));
  script_.micros["global:T"] = 70;
  kernel.time_ns *= 1.5;  // which could lose more than the others gain
  EXPECT_EQ(answer_of(judged()), "leave");
  kernel.time_ns *= 1.5;
  EXPECT_EQ(judged().obstacle.kind, Obstacle::untypical);
  EXPECT_TRUE(record_.judged_nothing());
}

TEST_F(OneKernel, IsTimedColdWhereTheProgramRunsItSo) {
  add_kernel("k", read_of("T"));
  script_.micros = {{"original", 40}, {"global:T", 10}};
  script_.cold_micros = {{"original", 98}, {"global:T", 97}};
  EXPECT_EQ(answer_of(judged()), "leave");
  EXPECT_TRUE(record_.kernels[0].launches[0].cold);
  script_.cold_micros.clear();  // so the excess has another cause, and no move is credited with it
  EXPECT_EQ(answer_of(judged()), "move T to global");
  EXPECT_NEAR(record_.saving_ns, 300'000, 1);
}

TEST_F(OneKernel, GetsNoVerdictFromAReplayThatIsNotTheProgramsLaunch) {
  add_kernel("k", read_of("T"));
  script_.micros["global:T"] = 10;
  script_.unfaithful = {"k"};
  EXPECT_EQ(judged().obstacle.kind, Obstacle::unfaithful);
  inquiry_.wishes.paths = {Path::constant};  // with nothing to move, nothing is missing
  EXPECT_FALSE(judged().obstacle.hides_an_answer());
  inquiry_.wishes = {};
  script_.unfaithful.clear();
  capture_.memory[0].blocks[0].checksum_after = 0;
  script_.out_of_memory = {"k"};  // which even a survey would meet
  EXPECT_EQ(judged().obstacle.kind, Obstacle::output_unseen);
  EXPECT_EQ(record_.diff, "");
}

TEST_F(OneKernel, IsNotMovedIfAnyLaunchReadsPastTheEnd) {
  add_launches(add_kernel("k", read_of("T")), 11, 1, 100);
  script_.micros["global:T"] = 10;
  script_.last_offset["k#11/T"] = 1024;
  EXPECT_EQ(answer_of(judged()), "none");
  EXPECT_THAT(reason_of(record_.kernels[0].tables[0]), HasSubstr("reads outside it at crc.cu:7"));
}

TEST_F(OneKernel, PrefersARightMoveAndNamesTheFasterOne) {
  add_kernel("k", read_of("T")).habits.most_shared_bytes = 40 << 10;
  script_.micros.insert({{"global:T", 50}, {"shared:T", 10}});
  EXPECT_EQ(answer_of(judged()), "move T to global");
  EXPECT_THAT(sentences_on_faster(record_, record_.kernels[0]),
              ElementsAre(HasSubstr("Moving T to shared would take 10.0 µs. Does every launch")));
}

TEST_F(OneKernel, MustStillStartWithItsLargestBlocks) {
  add_kernel("k", read_of("T"));
  script_.micros["shared:T"] = 10;
  script_.few_threads = {"shared:T"};
  EXPECT_EQ(answer_of(judged()), "leave");
}

TEST_F(OneKernel, AsksWhereNoEditIsKnownAndDescribesWhatIsHidden) {
  add_kernel("k", read_of("G", "global"));
  script_.micros["shared:G"] = 10;
  source_.placements[Path::shared] = Placement::withheld;
  EXPECT_EQ(answer_of(judged()), "ask G to shared");
  EXPECT_EQ(record_.diff + record_.kernels[0].edit, "");
  source_.placements[Path::shared] = Placement::described;
  EXPECT_EQ(judged().edit, "k: G to shared\n");
  EXPECT_EQ(std::pair(record_.diff, record_.patch_saving_ns), std::pair(std::string(), 0.0));
}

TEST_F(OneKernel, AsksAboutASymbolWhoseAddressIsTaken) {
  add_kernel("k", read_of("G", "global")).habits.addressed = {"G"};
  script_.micros["shared:G"] = 10;
  EXPECT_THAT(answers_of(judged()), ElementsAre("G=read-only"));
}

TEST_F(OneKernel, ThatDiffersFromItselfIsAskedAboutAndCheckedWhereItIsStable) {
  add_kernel("k", read_of("T"));
  script_.varying = {"k"};
  script_.micros.insert({{"global:T", 50}, {"shared:T", 10}});
  script_.differs = {"shared:T"};
  EXPECT_EQ(answer_of(judged()), "ask T to global");
  EXPECT_THAT(sentence_of(record_.kernels[0].warnings.at(0)),
              HasSubstr("in 12 of the 1,024 bytes at argument 1"));
  assume(answers_of(record_.kernels[0]).at(0));
  EXPECT_THAT(verdict_of(judged()), HasSubstr("left to `check`"));
}

TEST_F(OneKernel, TakesAPatchBeforeWordsThatGainLittleMore) {
  add_kernel("k", read_of("T"));
  source_.placements[Path::shared] = Placement::described;
  script_.micros.insert({{"global:T", 15}, {"shared:T", 10}});
  EXPECT_EQ(answer_of(judged()), "move T to global");
  script_.micros["global:T"] = 25;
  EXPECT_EQ(answer_of(judged()), "move T to shared");
}

TEST_F(OneKernel, PromisesOfAPartialPatchOnlyItsOwnGain) {
  add_kernel("k", read_of("T") + read_of("U"));
  source_.described_table = 1;
  script_.micros.insert({{"global:T", 70}, {"global:U", 50}, {"global:T+U", 20}});
  judged();
  EXPECT_NEAR(record_.saving_ns, 800'000, 1);
  EXPECT_NEAR(record_.patch_saving_ns, 300'000, 1);
}

class CompiledPatch : public World {
 protected:
  CompiledPatch() {
    add_kernel("k", read_of("T"));
    script_.micros.insert({{"global:T", 50}, {"shared:T", 10}, {"original:patch", 20}});
    source_.rebuilt["k: T to shared\n"] = {"", "its PTX"};
  }
};

TEST_F(CompiledPatch, GivesThePromiseItsOwnTime) {
  EXPECT_THAT(verdict_of(judged()), HasSubstr("T to shared. 5.0× faster"));
  EXPECT_EQ(record_.kernels[0].proof, Proof::replayed);
  EXPECT_NEAR(record_.patch_saving_ns, 800'000, 1);
}

TEST_F(CompiledPatch, GivesWayToASimplerMoveThatItsOwnTimeDoesNotBeat) {
  script_.micros["original:patch"] = 49;
  EXPECT_EQ(answer_of(judged()), "move T to global");
  EXPECT_EQ(record_.diff, "k: T to global\n");
}

TEST_F(CompiledPatch, GivesWayToTheNextIfItIsWrongSlowOrDoesNotCompile) {
  const auto expect_fault = [this](const char* words) {
    EXPECT_EQ(answer_of(judged()), "move T to global");
    EXPECT_EQ(record_.kernels[0].proof, Proof::none);
    EXPECT_THAT(question_of(record_.kernels[0]), HasSubstr(words));
  };
  script_.micros["original:patch"] = 100;
  expect_fault("gains nothing");
  script_.differs = {"original:patch"};
  expect_fault("changes the output");
  source_.rebuilt.begin()->second = {"expected a ';'"};
  expect_fault("does not compile: expected a ';'");
}

using PointerTable = World;

TEST_F(PointerTable, MovesIfTheCodeBoundsItAndNothingMayWriteIt) {
  capture::Kernel& kernel = add_kernel("k", pointer_read());
  script_.micros["shared:argument_1"] = 10;
  EXPECT_THAT(answers_of(judged()), ElementsAre("curve=read-only"));
  source_.is_restrict = true;
  EXPECT_EQ(answer_of(judged()), "move curve to shared");
  kernel.habits.rooms[0].least_bytes = 1020;  // one launch's allocation is shorter than the mask
  EXPECT_THAT(answers_of(judged()), ElementsAre("curve:entries=N"));
}

TEST_F(PointerTable, NeverTakesItsExtentFromALaunch) {
  add_kernel("k", pointer_read("%any"));
  script_.micros["constant:argument_1"] = 10;
  EXPECT_EQ(answer_of(judged()), "ask curve to constant");
  const std::vector<std::string> answers = answers_of(record_.kernels[0]);
  EXPECT_THAT(answers, ElementsAre("curve:entries=256", "curve=read-only", "curve=one-stream"));
  EXPECT_EQ(record_.diff, "");
  for (const std::string& answer : answers) assume(answer);
  EXPECT_EQ(answer_of(judged()), "move curve to constant");
}

TEST_F(PointerTable, IsStagedUpToALoopsBoundButGoesToConstantOnlyWithAFixedCount) {
  capture::Kernel& kernel = add_kernel("k", pointer_read("%any"));
  source_.is_restrict = true;
  source_.bound = "n";
  script_.last_offset["p"] = 796;
  script_.micros.insert({{"shared:argument_1", 50}, {"constant:argument_1", 10}});
  EXPECT_EQ(answer_of(judged()), "move curve to shared");
  EXPECT_THAT(answers_of(record_.kernels[0]), ElementsAre("curve:entries=256", "curve=one-stream"));
  kernel.habits.rooms[0].least_bytes = 64;  // so some launch has a shorter loop, or reads too far
  EXPECT_THAT(answers_of(judged()), ElementsAre("curve:entries=N", "curve=one-stream"));
  assume("curve:entries=n");
  EXPECT_EQ(answer_of(judged()), "move curve to shared");
}

TEST_F(PointerTable, SharesConstantMemoryWithOtherKernelsMoves) {
  ptx_ += ".const .b8 large[62000];\n";
  add_kernel("first", pointer_read());
  add_kernel("second", pointer_read());
  source_.is_restrict = true;
  assume("curve=one-stream");
  script_.micros["constant:argument_1"] = 10;
  EXPECT_EQ(answer_of(judged()), "move curve to constant");
  EXPECT_THAT(question_of(record_.kernels[1]), HasSubstr("64 KiB"));
}

TEST_F(PointerTable, GetsNoSingleCopyIfLaunchesOverlap) {
  add_kernel("k", pointer_read()).habits.overlap = true;
  source_.is_restrict = true;
  script_.micros["constant:argument_1"] = 10;
  EXPECT_EQ(answer_of(judged()), "leave");
  EXPECT_THAT(question_of(record_.kernels[0]), HasSubstr("Its launches overlap"));
}

TEST_F(PointerTable, RefusesAnAssumptionThatTheRunContradicts) {
  add_kernel("k", pointer_read("%any")).habits.overlap = true;
  script_.written = {"p"};
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"curve:entries=257", "its allocation ends after 256 entries"},
           {"k.curve:entries=255", "reads entry 255"},
           {"curve:entries=m", "no positive value in k"},
           {"curve:entries=n", "reads entry 255"},
           {"argument 1=read-only", "writes to it"},
           {"curve=one-stream", "at the same time"},
           {"other=read-only", "a table named other"}}) {
    inquiry_.assumptions = {parse_assumption(text)};
    EXPECT_THAT(ptx::error_of([&] { judged(); }), HasSubstr(cause));
  }
}

class SharedTable : public World {
 protected:
  SharedTable() {
    add_kernel("scatters", read_of("T"));
    add_kernel("other", read_of("T"));
    script_.micros["scatters/global:T"] = 20;
  }
};

TEST_F(SharedTable, MovesOnceForKernelsThatAgree) {
  script_.micros["other/global:T"] = 30;
  judged();
  EXPECT_EQ(record_.changes, 1);
  EXPECT_NEAR(record_.saving_ns, 1'500'000, 1);
}

TEST_F(SharedTable, CountsASmallLoss) {
  script_.micros["other/global:T"] = 105;
  EXPECT_THAT(judged().kept_both, ElementsAre());
  EXPECT_NEAR(record_.saving_ns, 750'000, 1);
  EXPECT_EQ(record_.kernels[1].warnings.at(0).kind, Warning::follows_move);
}

TEST_F(SharedTable, KeepsBothOrStaysWhereKernelsDisagree) {
  script_.micros["other/global:T"] = 300;
  judged();
  EXPECT_EQ(record_.diff, "scatters: T to global, both\n");
  EXPECT_NEAR(record_.saving_ns, 800'000, 1);
  source_.second_copy = Placement::withheld;
  EXPECT_EQ(answer_of(judged()), "leave");
  EXPECT_EQ(record_.diff, "");
}

TEST_F(SharedTable, FearsTheWorstOfAReaderThatWasNotPriced) {
  source_.second_copy = Placement::withheld;
  inquiry_.wishes.kernel = [](const std::string& name) { return name == "scatters"; };
  EXPECT_EQ(answer_of(judged()), "leave");
  capture_.kernels[1].time_ns = 10'000;
  EXPECT_EQ(answer_of(judged()), "move T to global");
}

TEST_F(SharedTable, IsKeptForAReaderThatWouldReadItAgainAfterEachStore) {
  add_kernel("hoists",
             "ld.const.u32 %r0, [T]; { .reg .pred more; again: add.u32 %r0, %r0, 1; "
             "st.global.u32 [%any], %r0; setp.ne.u32 more, %r0, 0; @more bra again; }\n");
  EXPECT_THAT(judged().kept_both, ElementsAre(0));
  script_.micros["hoists/global:T"] = 90;
  judged();
  EXPECT_THAT(question_of(record_.kernels[2]), HasSubstr("again after each store"));
}

TEST_F(SharedTable, StaysForAReaderThatReadsPastItsEnd) {
  source_.second_copy = Placement::withheld;
  capture_.kernels[1].time_ns = capture_.kernels[1].launches[0].time_ns = 10'000;
  script_.last_offset["other/T"] = 2000;
  EXPECT_EQ(answer_of(judged()), "leave");
}

using Faults = World;

TEST_F(Faults, OfAVariantCostOnlyThatVariant) {
  add_kernel("k", read_of("T"));
  script_.micros.insert({{"global:T", 1}, {"ldg:T", 1}, {"texture:T", 1}, {"shared:T", 50}});
  script_.crashes = {"global:T"};
  script_.hangs = {"ldg:T"};
  script_.differs = {"texture:T"};
  script_.crashes_when_timed = {"constant_indexed:T"};
  const KernelRecord& kernel = judged();
  EXPECT_EQ(answer_of(kernel), "move T to shared");
  EXPECT_THAT(variant_on(kernel, Path::global).standing.detail, HasSubstr("it crashed"));
  EXPECT_THAT(variant_on(kernel, Path::ldg).standing.detail, HasSubstr("did not end"));
  EXPECT_EQ(variant_on(kernel, Path::texture).standing.kind, Standing::differs);
  EXPECT_TRUE(variant_on(kernel, Path::constant_indexed).standing.has_failed());
  EXPECT_TRUE(record_.has_failure());
  const std::string log = capture::read_file(script_.log);
  EXPECT_EQ(log.find("survey"), log.rfind("survey"));
  EXPECT_EQ(log.find("shared:T"), log.rfind("shared:T"));
}

TEST_F(Faults, OfOneKernelLeaveTheOthersJudged) {
  add_kernel("large", read_of("T"), 300);
  add_kernel("k", read_of("U"));
  script_.out_of_memory = {"large"};
  EXPECT_EQ(reason_of(judged()), "the host ran out of memory");
  EXPECT_FALSE(record_.judged_nothing());
  EXPECT_EQ(headline_of(record_), "75.0% of the GPU time was not examined.");
}

TEST_F(Faults, OfTheSurveyLeaveWhatTheCodeProves) {
  add_kernel("k", read_of("T"));
  script_.survey_crashes = {"k"};
  script_.micros["global:T"] = 10;
  EXPECT_EQ(answer_of(judged()), "move T to global");
  EXPECT_EQ(record_.kernels[0].warnings.at(0).kind, Warning::unsurveyed);
}

using Budget = World;

TEST_F(Budget, GoesToTheWeightiestKernel) {
  add_kernel("first", read_of("T"));
  add_kernel("second", read_of("U"), 10);
  inquiry_.seconds = 0;
  EXPECT_EQ(answer_of(judged()), "leave");
  EXPECT_THAT(reason_of(record_.kernels[1]), HasSubstr("--budget"));
}

}  // namespace
}  // namespace readpath::programs
