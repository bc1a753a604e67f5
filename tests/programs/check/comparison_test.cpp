#include "programs/check/comparison.hpp"

#include <fstream>
#include <sstream>

#include <gmock/gmock.h>

#include "programs/capture/format/checksum.hpp"
#include "programs/capture/format/sheet.hpp"
#include "programs/check/observer.hpp"
#include "programs/output/checked/checked.hpp"
#include "system/private_folder.hpp"

namespace readpath::programs {
namespace {

using Found = CheckFinding;
using Outcome = CheckVerdict;

// Each word is a copy, of 64 bytes a letter, and | starts another process.
Observation run_of(const std::string& copies, const std::string& kernel = "_Z4blurPf") {
  const PrivateFolder folder;
  Observer observer(folder.path());
  observer.hear({.topic = capture::Topic::news,
                 .news = {.tallies = {{.kernel = kernel, .count = 100, .ns = 1e7}}}});
  std::istringstream processes(copies);
  int number = 0;
  for (std::string process; std::getline(processes, process, '|');) {
    const auto sheet = std::make_unique<capture::Sheet>();
    sheet->opened_ns = ++number;
    const capture::Sheet::Text name = sheet->add_text(kernel);
    std::istringstream words(process);
    for (std::string word; words >> word;) {
      sheet->enter({++sheet->begun, 64 * word.size(), capture::checksum(word), name, 1});
    }
    std::ofstream(capture::sheets_folder(folder.path()) / std::to_string(number))
        .write(reinterpret_cast<const char*>(sheet.get()), sizeof *sheet);
  }
  return observer.conclude({});
}

Witness runs_of(const std::vector<std::string>& runs) {
  Witness witness;
  witness.runs.reserve(runs.size());
  for (const std::string& copies : runs) witness.runs.push_back(run_of(copies));
  return witness;
}

CheckRecord held(const std::vector<std::string>& before, const std::vector<std::string>& after,
                 bool repeatable = false) {
  const Witness reopened = witness_in(saved_witness(runs_of(before)), "before");
  return compare_runs(reopened, runs_of(after), {.repeatable = repeatable});
}

Found::Kind gravest(const CheckRecord& checked) { return checked.findings.at(0).kind; }

std::string repeated(const std::string& words, int times) {
  std::string all;
  while (times-- > 0) all += words + ' ';
  return all;
}

CheckRecord changed(const std::function<void(Observation& before, Observation& after)>& change,
                    const std::string& before = "a b", const std::string& after = "a b") {
  Witness first = runs_of({before});
  Witness second = runs_of({after});
  change(first.runs[0], second.runs[0]);
  return compare_runs(first, second);
}

TEST(CheckOutput, NamesTheFirstCopyThatDiffers) {
  EXPECT_EQ(held({"a bb c"}, {"a bb c"}).verdict(), Outcome::same);
  const CheckRecord checked = held({"a bb c", "a bb c"}, {"a bx x"});
  EXPECT_EQ(checked.verdict(), Outcome::differs);
  EXPECT_FALSE(checked.wants_another_run);
  EXPECT_THAT(checked_sentences(checked)[0], testing::HasSubstr("copy 2 (128 B, after `blur`)"));
  EXPECT_EQ(gravest(held({"a bb", "a bb"}, {"a"})), Found::missing_copy);
  EXPECT_EQ(gravest(held({"a", "a"}, {"a a"})), Found::extra_copy);
}

TEST(CheckOutput, OrderCountsOnlyWithinOneThreadAndStream) {
  EXPECT_EQ(held({"a b", "a b"}, {"b a"}).verdict(), Outcome::differs);
  EXPECT_EQ(held({"a | b", "b | a"}, {"b | a"}).verdict(), Outcome::same);
  EXPECT_EQ(held({"a | b", "b | a"}, {"a | a"}).verdict(), Outcome::differs);
}

TEST(CheckOutput, CopiesBeyondTheListAreComparedToo) {
  const std::string many = repeated("a b", 300);
  EXPECT_EQ(held({many + "c"}, {many + "c"}).output.same, 601);
  const CheckRecord late = held({many + "c d", many + "c d"}, {many + "d c"});
  EXPECT_EQ(late.findings.at(0).copy.value().among, 602 - capture::Sheet::kListedOfPile);
  EXPECT_EQ(held({many + "| c"}, {"c | " + many}).verdict(), Outcome::same);
  EXPECT_EQ(held({many + "| c", many + "| c"}, {"d | " + many}).verdict(), Outcome::differs);
}

TEST(CheckOutput, WhereTheOriginalVariesNothingIsClaimed) {
  const CheckRecord partly = held({"a xx", "a yy"}, {"a zz"});
  EXPECT_EQ(partly.verdict(), Outcome::same);
  EXPECT_EQ(partly.output.varying, 1);
  EXPECT_THAT(checked_text(partly), testing::Not(testing::HasSubstr("The output is the same")));
  EXPECT_EQ(held({"a xx", "a yy"}, {"b zz"}).verdict(), Outcome::differs);
  EXPECT_EQ(gravest(held({"x", "y"}, {"x"})), Found::nothing_seen);
  const auto slowed = [](Observation&, Observation& after) { after.kernels[0].ns *= 9; };
  EXPECT_EQ(changed(slowed, "", "").findings.at(1).kind, Found::nothing_seen);
  EXPECT_EQ(appraise_baseline(runs_of({"x", "y"})).verdict(), Outcome::unproven);
  EXPECT_EQ(appraise_baseline(runs_of({"a x", "a y"})).verdict(), Outcome::recorded);
}

TEST(CheckOutput, AgreementByChanceIsNotTrusted) {
  EXPECT_EQ(held({"rr x y x", "rr x x y"}, {"rr y y y"}).verdict(), Outcome::same);
  EXPECT_EQ(gravest(held({"a x", "a y"}, {"b z"})), Found::unconfirmed);
  EXPECT_EQ(gravest(held({"a x", "a y"}, {"b z", "b w"})), Found::other_bytes);
  EXPECT_EQ(gravest(held({"a x", "a y"}, {"b z", "c w"})), Found::varies);
}

TEST(CheckOutput, PollingAndSizesThatVaryAreNoDifference) {
  EXPECT_EQ(held({"n n n y rr", "n n y rr"}, {"n y rr"}).verdict(), Outcome::same);
  EXPECT_NE(held({"n n n y rr", "n n y rr"}, {"n x rr"}).verdict(), Outcome::same);
  EXPECT_EQ(held({"a xx", "a xxx"}, {"a xxxx"}).verdict(), Outcome::same);
  EXPECT_EQ(held({"a xx"}, {"a xxx", "a xxxx"}).verdict(), Outcome::unproven);
}

TEST(CheckOutput, AgainstOneRunADifferenceIsRunAgain) {
  EXPECT_TRUE(held({"a"}, {"b"}).wants_another_run);
  EXPECT_EQ(held({"a"}, {"b"}).verdict(), Outcome::unproven);
  EXPECT_EQ(gravest(held({"a"}, {"b", "b"})), Found::other_bytes);
  EXPECT_EQ(gravest(held({"a rr"}, {"b rr", "c rr"})), Found::varies);
  EXPECT_EQ(gravest(held({"a"}, {"b", "a"})), Found::varies);
  EXPECT_EQ(gravest(held({"a x"}, {"b y", "b z"})), Found::other_bytes);
}

TEST(CheckOutput, ARaceIsToldFromASeed) {
  EXPECT_EQ(gravest(held({"a b a b"}, {"p b q b", "r b s b"})), Found::erratic);
  EXPECT_EQ(gravest(held({"a b"}, {"p b", "q b"}, true)), Found::erratic);
  EXPECT_EQ(gravest(held({"a"}, {"p", "a"}, true)), Found::erratic);
  EXPECT_EQ(gravest(held({"a b"}, {"p b", "q b"})), Found::varies);
  EXPECT_EQ(gravest(held({"a b a b"}, {"p q p q", "r s r s"}, true)), Found::varies);
}

TEST(CheckOutput, StoppedRunsAreComparedAsFarAsBothGot) {
  const auto stop_both = [](Observation& before, Observation& after) {
    before.stopped = after.stopped = true;
  };
  const CheckRecord shorter = changed(stop_both, "a b c", "a b");
  EXPECT_EQ(shorter.verdict(), Outcome::same);
  EXPECT_EQ(shorter.output.beyond, 1);
  EXPECT_EQ(gravest(changed(stop_both, "a b c", "a x")), Found::unconfirmed);
  EXPECT_EQ(changed(stop_both, "a b | c d", "b a | e").verdict(), Outcome::same);
  EXPECT_EQ(gravest(changed([](auto&, Observation& after) { after.stopped = true; }, "a b", "a")),
            Found::stopped_early);
}

TEST(CheckOutput, WhatWasNotSeenProvesNothing) {
  const auto before_any_kernel = [](Observation&, Observation& after) {
    after.piles[0].listed[0].after_kernel = false;
  };
  EXPECT_EQ(gravest(changed(before_any_kernel, "a", "a")), Found::nothing_seen);
  EXPECT_EQ(
      gravest(changed([](auto&, Observation& after) { after.unseen.in_graphs = 1; }, "a b", "a")),
      Found::out_of_sight);
  EXPECT_EQ(gravest(changed([](Observation& before, auto&) { before.faulty = true; })),
            Found::faulty);
  EXPECT_EQ(gravest(changed([](Observation& before, Observation& after) {
              before.unseen.mapped = after.unseen.mapped = 1;
              --after.kernels[0].launches;
            })),
            Found::fewer_launches);
}

TEST(CheckOutput, ACopyThatAgreesDoesNotVouchForOutputThatWasNotSeen) {
  for (const auto route :
       {&Unseen::in_graphs, &Unseen::unfinished, &Unseen::managed, &Unseen::mapped}) {
    const CheckRecord checked = changed([route](Observation& before, Observation& after) {
      before.unseen.*route = after.unseen.*route = 1;
    });
    EXPECT_EQ(checked.verdict(), Outcome::unproven);
    EXPECT_EQ(gravest(checked), Found::partly_seen);
    EXPECT_THAT(checked_text(checked), testing::HasSubstr("Not seen: 1 "));
  }
  const auto stopped_during_a_copy = [](Observation& before, Observation& after) {
    before.stopped = after.stopped = true;
    after.unseen.unfinished = 1;
  };
  EXPECT_EQ(changed(stopped_during_a_copy).verdict(), Outcome::same);
}

TEST(CheckOutput, ABaselineIsRecordedThoughSomeOutputIsNotSeen) {
  Witness baseline = runs_of({"a", "a"});
  for (Observation& run : baseline.runs) run.unseen.mapped = 1;
  EXPECT_EQ(appraise_baseline(baseline).verdict(), Outcome::recorded);
}

TEST(CheckFailure, AnIgnoredErrorFailsUnlessTheOriginalHadIt) {
  EXPECT_EQ(changed([](auto&, Observation& after) { after.failed.count = 1; }).verdict(),
            Outcome::fails);
  EXPECT_EQ(changed([](auto& before, auto& after) {
              before.failed.count = after.failed.count = 1;
            }).verdict(),
            Outcome::same);
}

TEST(CheckTime, SlowerMeansBeyondTheNoiseInTheBestRun) {
  const auto taking = [](double ns) {
    return [ns](Observation&, Observation& after) { after.kernels[0].ns = ns; };
  };
  EXPECT_EQ(changed(taking(1.02e7)).verdict(), Outcome::same);
  EXPECT_EQ(changed(taking(1.1e7)).findings.at(0).kernel, "blur");
  EXPECT_TRUE(changed(taking(1.1e7)).wants_another_run);
  EXPECT_FALSE(changed(taking(8e7)).wants_another_run);
  Witness after = runs_of({"a", "a"});
  after.runs[0].kernels[0].ns = 2e7;
  const CheckRecord settled = compare_runs(runs_of({"a"}), after, {.promised_ns = 9e6});
  EXPECT_EQ(settled.verdict(), Outcome::same);
  EXPECT_THAT(checked_text(settled), testing::HasSubstr("predicted 9.00 ms"));
}

TEST(CheckTime, AddedCopiesCountAndPausesAreAllowedFor) {
  const CheckRecord fed = changed([](Observation& before, Observation& after) {
    before.feeds = {1, 64, 1e6};
    after.feeds = {101, 6464, 3e6};
    after.kernels[0].ns = 9e6;
  });
  EXPECT_EQ(fed.verdict(), Outcome::slower);
  EXPECT_EQ(fed.time.value().after_ns, 1.1e7);
  EXPECT_EQ(changed([](Observation& before, Observation& after) {
              before.kernels[0].paused = 8;
              before.several_streams = true;
              after.kernels[0].ns = 1.1e7;
            }).verdict(),
            Outcome::same);
}

TEST(CheckTime, IsNotComparedWithARunThatTrySparedThePageFaults) {
  const CheckRecord checked = changed([](Observation& before, Observation& after) {
    before.moved_managed = true;
    after.kernels[0].ns *= 2;
  });
  EXPECT_EQ(checked.verdict(), Outcome::same);
  EXPECT_FALSE(checked.time);
}

TEST(CheckTime, AnotherGpuComparesOnlyOutputAndStoppedRunsCompareLaunches) {
  const CheckRecord elsewhere = changed([](Observation&, Observation& after) {
    after.gpu = "Other";
    after.kernels[0].ns *= 9;
  });
  EXPECT_EQ(elsewhere.verdict(), Outcome::same);
  EXPECT_FALSE(elsewhere.time);
  const CheckRecord halved = changed([](Observation& before, Observation& after) {
    before.stopped = after.stopped = true;
    after.kernels[0].launches /= 2;
  });
  EXPECT_EQ(halved.verdict(), Outcome::slower);
}

TEST(CheckTime, PrivateKernelsMatchAcrossBuilds) {
  const CheckRecord checked = compare_runs({"", {run_of("a", "_ZN19_GLOBAL__N__1111_cu1kEv")}},
                                           {"", {run_of("a", "_ZN19_GLOBAL__N__2222_cu1kEv")}});
  ASSERT_EQ(checked.kernels.size(), 1);
  EXPECT_EQ(checked.kernels[0].name, "k");
}

}  // namespace
}  // namespace readpath::programs
