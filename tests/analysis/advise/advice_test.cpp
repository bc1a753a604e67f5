#include <gmock/gmock.h>

#include <readpath/analysis/advice.hpp>
#include <readpath/analysis/snippet.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/model/errors.hpp>

#include "imaginary_gpu.hpp"

namespace readpath {
namespace {

using imaginary::table;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

Advice advise(Question question, const readpath::Run& run = imaginary::run()) {
  question.element_name = name_of(question.access.element);
  return predicted_advice(question, run, "run.json");
}

Candidate find(const Advice& advice, Path path) {
  for (const Candidate& one : advice.ranking) {
    if (one.path == path) return one;
  }
  throw std::logic_error(name_of(path) + " is not ranked");
}

readpath::Run without(const std::string& suite) {
  readpath::Run run = imaginary::run();
  std::erase_if(run.cases, [&](const CaseResult& one) { return one.id.suite == suite; });
  return run;
}

Access at_counter(std::int64_t bytes) {
  Access access = table(bytes, Pattern::sequential);
  access.at_counter = true;
  return access;
}

TEST(Advice, RanksEveryPathOrSaysWhyNot) {
  const Advice advice = advise({table(1024, Pattern::random)});
  EXPECT_EQ(find(advice, Path::constant).rank, find(advice, Path::param).rank);
  EXPECT_EQ(find(advice, Path::constant).rank, advice.ranking.back().rank);
  EXPECT_EQ(find(advice, Path::constant).why,
            "30 distinct addresses per warp: constant takes 30 passes");
  EXPECT_EQ(advice.ranking.size(), 8);
  ASSERT_EQ(advice.excluded.size(), 2);
  EXPECT_THAT(advice.excluded[0].reason, HasSubstr("shuffle holds at most 32 entries"));
  const std::string text = advice_text(advice, "");
  EXPECT_THAT(text, testing::StartsWith("Use ldg."));
  EXPECT_THAT(text, HasSubstr(snippet(Path::ldg, advice.question)));
  EXPECT_THAT(text, HasSubstr(plain_snippet(Path::ldg, advice.question, imaginary::gpu())));
}

TEST(Advice, ReplicatesOnlyForALaunchThatRepaysIt) {
  const Access access = table(1024, Pattern::random);
  const Advice advice = advise({access});
  EXPECT_EQ(advice.winner, Path::ldg);
  EXPECT_EQ(advice.ranking[0].path, Path::shared_replicated);
  EXPECT_TRUE(advice.ranking[0].passed_over);
  EXPECT_THAT(advice_text(advice, ""), HasSubstr("passed over  shared_replicated"));
  EXPECT_EQ(advise({.access = access, .reads_per_thread = 5000}).winner, Path::shared_replicated);
}

TEST(Advice, StagesNothingForATie) {
  const Advice advice = advise({table(1024, Pattern::uniform)});
  EXPECT_EQ(find(advice, Path::shared).rank, 1);
  EXPECT_EQ(advice.winner, Path::ldg);
  EXPECT_FALSE(advice.payback);
}

TEST(Advice, TheBreakEvenPointIsWhereTotalsCross) {
  const Access access = table(2048, Pattern::random);
  const std::int64_t reads = advise({access}).payback.value().reads_per_thread.value();
  ASSERT_GT(reads, 1);
  const auto lead = [&](std::int64_t count) {
    const Advice advice = advise({.access = access, .reads_per_thread = count});
    return find(advice, Path::ldg).cost->total() -
           find(advice, Path::shared_replicated).cost->total();
  };
  EXPECT_GT(lead(reads), 0);
  EXPECT_LT(lead(reads * 7 / 8), 0);
  EXPECT_EQ(advise({.access = access, .reads_per_thread = 1}).winner, Path::ldg);
  EXPECT_EQ(advise({.access = access, .reads_per_thread = 5000}).winner, Path::shared_replicated);
}

TEST(Advice, ReadsGrowWithTheLaunchAndStagingWithItsBlocks) {
  Question question{
      .access = table(1024, Pattern::random), .threads = 1024000, .reads_per_thread = 700};
  const Candidate constant = find(advise(question), Path::constant);
  EXPECT_NEAR(constant.cost->reads / (100 * 32 * 700 * constant.cycles.median), 1, 0.05);
  EXPECT_EQ(constant.cost->staging, 0);
  const double large = find(advise(question), Path::shared_replicated).cost->staging;
  question.access.block = 256;
  EXPECT_NEAR(find(advise(question), Path::shared_replicated).cost->staging / large, 4, 0.5);
}

TEST(Advice, ChoosesThePathThatLosesLeastAtEitherEndOfTheRange) {
  Question question{.access = table(1024, Pattern::random), .threads = 1024000};
  question.access.block = 256;
  int disputed = 0;
  for (std::int64_t reads = 1; reads < 5000; reads += 1 + reads / 4) {
    question.reads_per_thread = reads;
    const Advice advice = advise(question, imaginary::full_run());
    std::map<Path, double> losses;
    std::set<Path> fastest;
    for (const auto end : {&Candidate::least_cost, &Candidate::cost}) {
      const auto ns = [&](const Candidate& one) { return (one.*end)->total() + advice.bare_ns; };
      const Candidate best = std::ranges::min(advice.ranking, {}, ns);
      fastest.insert(best.path);
      for (const Candidate& one : advice.ranking) {
        losses[one.path] = std::max(losses[one.path], ns(one) / ns(best));
      }
    }
    for (const Candidate& one : advice.ranking) {
      EXPECT_NEAR(1 + one.loss, losses[one.path], 1e-9);
      EXPECT_LE(losses[advice.winner], 1.07 * losses[one.path]) << reads;
    }
    disputed += fastest.size() > 1 ? 1 : 0;
  }
  EXPECT_GT(disputed, 0);
}

TEST(Advice, TheLeastTotalIsThatOfTheReadsAlone) {
  const Advice advice = advise(
      {.access = table(1024, Pattern::uniform), .threads = 1024000, .reads_per_thread = 5000});
  const Candidate shared = find(advice, Path::shared);
  EXPECT_NEAR(shared.least_cost->reads / (100 * 32 * 5000 * shared.cycles.median), 1, 0.1);
  EXPECT_GT(shared.cost->total(), 1.5 * shared.least_cost->total());
  EXPECT_THAT(advice_text(advice, ""), testing::ContainsRegex("[0-9]–[0-9]"));
  EXPECT_THAT(advice_json(advice, ""), HasSubstr("least_total_ns"));
}

TEST(Advice, PricesAndPrintsTheWayOfStagingThatTheChipHas) {
  Access access = at_counter(32 << 10);
  access.block = 256;
  readpath::Run run = imaginary::full_run();
  std::vector<double> staging_ns;
  for (const auto& [capability, words, code] :
       {std::tuple("9.0", "with one bulk copy", "cp.async.bulk"),
        std::tuple("8.0", "with cp.async.", "cp.async.ca"),
        std::tuple("7.5", "16 bytes at a time", "staged[i] = chunks[i]")}) {
    run.context.gpu.compute_capability = capability;
    EXPECT_THAT(advice_text(advise({access}, run), ""),
                testing::AllOf(HasSubstr(words), HasSubstr(code)));
    const Advice launch = advise({.access = access, .threads = 2560, .reads_per_thread = 8}, run);
    staging_ns.push_back(find(launch, Path::shared).cost->staging);
  }
  EXPECT_LT(staging_ns.front(), staging_ns.back());
}

TEST(Advice, ATextureDoesNotWinATieBesideAStream) {
  Access access = table(512, Pattern::uniform);
  access.stream_bits = 64;
  const Advice streaming = advise({access});
  EXPECT_EQ(find(streaming, Path::texture).rank, 1);
  EXPECT_NE(streaming.winner, Path::texture);
}

TEST(Advice, ParamPaysAtEveryLaunchAndTheRestAtEveryUpdate) {
  Question question{
      .access = table(600, Pattern::uniform), .reads_per_thread = 20, .launches_per_update = 1};
  EXPECT_EQ(advise(question).winner, Path::param);
  question.launches_per_update = 100;
  const Advice advice = advise(question);
  EXPECT_EQ(advice.winner, Path::shared);
  EXPECT_DOUBLE_EQ(find(advice, Path::param).cost->upload, 1024 * imaginary::kParamByteNs);
  EXPECT_DOUBLE_EQ(find(advice, Path::shared).cost->upload,
                   (imaginary::kCopyNs + 600 * imaginary::kCopyByteNs) / 100);

  question.access = table(1000000, Pattern::uniform);
  EXPECT_DOUBLE_EQ(find(advise(question), Path::ldg).cost->upload,
                   (imaginary::kCopyNs + 1e6 * imaginary::kCopyByteNs) / 100);
}

TEST(Advice, SaysWhatARunLacks) {
  const Access access = table(1024, Pattern::random);
  EXPECT_THAT([&] { advise({.access = access, .launches_per_update = 1}, without("update")); },
              ThrowsMessage<InputError>(HasSubstr("lacks measurements of updates")));
  EXPECT_THAT([&] { advise({.access = access, .reads_per_thread = 1}, without("latency")); },
              ThrowsMessage<InputError>(HasSubstr("L2's latency")));
  EXPECT_THAT(advise({.access = access, .reads_per_thread = 1}, without("update")).warnings,
              Contains(HasSubstr("param's total leaves out")));
  EXPECT_THAT(advise({access}, without("latency")).warnings,
              Contains(HasSubstr("must first copy")));
}

TEST(Advice, WarnsOfOccupancyOnlyWhereItFalls) {
  const readpath::Run run = imaginary::full_run();
  Question question{at_counter(32 << 10)};
  EXPECT_THAT(
      advise(question, run).warnings,
      Contains(HasSubstr("blocks of 256 threads, an SM holds 768 threads in place of 2048")));
  question.block_given = true;
  EXPECT_THAT(advise(question, run).warnings, IsEmpty());
  question.access = at_counter(64 << 10);
  EXPECT_THAT(advise(question, run).warnings,
              Contains(HasSubstr("holds 1024 threads in place of 2048")));
}

TEST(Advice, FixedIndicesUseTheNextCompiledSize) {
  const Advice advice = advise({table(80, Pattern::fixed)});
  EXPECT_EQ(advice.winner, Path::constant);
  EXPECT_DOUBLE_EQ(advice.ranking[0].cycles.median, 0.564);
  EXPECT_FALSE(advice.ranking[0].passes);
  EXPECT_THAT(advice.notes, Contains(HasSubstr("measured at 256 B")));
  EXPECT_THAT(advice.warnings, Contains(HasSubstr("unsafe across streams")));
  EXPECT_THROW(advise({table(260, Pattern::fixed)}), InputError);
}

TEST(Advice, FixedIndicesTakeAnyWidth) {
  const Advice advice = advise({table(240, Pattern::fixed, 12)});
  EXPECT_DOUBLE_EQ(advice.ranking[0].cycles.median, 3 * 0.564);
}

TEST(Advice, TheLoopCounterLeavesConstantAtItsCliff) {
  const readpath::Run run = imaginary::full_run();
  EXPECT_EQ(advise({at_counter(200)}, run).winner, Path::constant);
  const Advice past = advise({at_counter(900)}, run);
  EXPECT_EQ(past.winner, Path::shared);
  EXPECT_EQ(find(past, Path::constant).cycles.median, imaginary::kUniformMiss);
  EXPECT_EQ(find(past, Path::constant_indexed).cycles.median, imaginary::kBankPass);
}

TEST(Advice, PassesOverUniformLoadsPastTheirCacheEvenWhereTheRunWasLucky) {
  readpath::Run run = imaginary::full_run();
  for (CaseResult& one : run.cases) {
    const bool is_uniform = one.id.path == "param" || one.id.path == "constant";
    if (is_uniform && one.id.has(key::kLoop)) one.cycles = {0.4, 0.4, 0.4};
  }
  const Advice advice = advise({at_counter(900)}, run);
  EXPECT_EQ(advice.winner, Path::shared);
  EXPECT_THAT(advice.notes, Contains(HasSubstr("param is passed over")));
  EXPECT_THAT(advice.notes, Contains(HasSubstr("constant is passed over")));
  EXPECT_THAT(advice_text(advice, ""), testing::StartsWith("Use shared."));
}

TEST(Advice, AFilterThatLoadsItsSamplesLeavesItsTapsInConstant) {
  Question question{.access = at_counter(900), .threads = 1024000, .reads_per_thread = 225};
  question.access.block = 256;
  EXPECT_EQ(advise(question, imaginary::full_run()).winner, Path::shared);
  question.shared_budget = 2048;
  EXPECT_EQ(advise(question, imaginary::full_run()).winner, Path::constant_indexed);
  question.shared_budget.reset();
  question.access.stream_bits = 32;
  EXPECT_EQ(advise(question, imaginary::full_run()).winner, Path::constant_indexed);
}

TEST(Advice, AnOldRunStillAnswersAndSaysWhatItLacks) {
  EXPECT_THAT(advise({at_counter(900)}).warnings, Contains(HasSubstr("lacks reads at the loop")));
  const Access tiny = table(32, Pattern::random);
  EXPECT_THAT(advise({tiny}).excluded,
              Contains(testing::Field(&Exclusion::reason, HasSubstr("registers has no steady"))));
  EXPECT_NEAR(find(advise({tiny}, imaginary::full_run()), Path::registers).cycles.median,
              imaginary::kRegisterRead, 0.01);
}

TEST(Advice, AnElementCostsTheWordsThatAreRead) {
  Access rows = table(1200, Pattern::uniform, 12);
  EXPECT_NEAR(find(advise({rows}), Path::shared).cycles.median, 3 * imaginary::kBankPass, 0.01);
  rows.member_bytes = 4;
  const Advice advice = advise({rows});
  EXPECT_NEAR(find(advice, Path::shared).cycles.median, imaginary::kBankPass, 0.01);
  EXPECT_THAT(advice.notes, Contains(HasSubstr("table.member(")));
}

TEST(Advice, ALoneWarpWaitsForEachDependentRead) {
  Question question{
      .access = table(1024, Pattern::uniform), .threads = 32, .reads_per_thread = 1000};
  question.access.block = 32;
  const auto reads_ns = [&] {
    return find(advise(question, imaginary::full_run()), Path::shared).cost->reads;
  };
  const double independent = reads_ns();
  question.dependent = true;
  EXPECT_NEAR(reads_ns() / 1000, imaginary::kNearLatency, 0.3 * imaginary::kNearLatency);
  EXPECT_LT(independent, reads_ns() / 2);
  EXPECT_THAT([&] { advise(question); }, ThrowsMessage<InputError>(HasSubstr("latency of each")));
}

TEST(Advice, TheKernelsOwnSharedMemoryCountsAgainstTheTable) {
  Question question{.access = table(16384, Pattern::random), .threads = 256000};
  question.access.block = 256;
  const auto shared_with = [&](std::int64_t budget) {
    question.shared_budget = budget;
    return find(advise(question, imaginary::full_run()), Path::shared).occupancy.value();
  };
  EXPECT_EQ(shared_with(0).blocks_per_sm, 5);
  EXPECT_EQ(shared_with(0).waves, 20);
  EXPECT_EQ(shared_with(32 << 10).blocks_per_sm, 2);
  EXPECT_THROW(shared_with(90 << 10), std::logic_error);
  EXPECT_THROW(shared_with(100 << 10), InputError);
}

TEST(Advice, SuggestsPairsOnlyWhereTheyGain) {
  const Advice advice = advise({table(2 << 20, Pattern::linear)});
  EXPECT_EQ(stored_as_pairs(advice.question).value().access.element.bytes, 8);
  EXPECT_FALSE(stored_as_pairs({table(1024, Pattern::linear, 16)}));
  EXPECT_FALSE(advise({table(2 << 20, Pattern::random)}).pairs);
  EXPECT_FALSE(advise({table(256, Pattern::linear)}).pairs);
  EXPECT_FALSE(advise({{.entries = 64, .pattern = Pattern::linear, .stream_bits = 128}}).pairs);
  EXPECT_GT(advise({table(256, Pattern::linear, 2)}).pairs.value().speedup, 1.25);
  const Question replicated{.access = table(256, Pattern::linear, 2), .reads_per_thread = 5000};
  EXPECT_GT(advise(replicated).pairs.value().speedup, 1.5);
}

TEST(Advice, NeverAdvisesAPathThatFailedInTheRun) {
  readpath::Run run = imaginary::run();
  run.cases.push_back({.id = parse_case_name("reuse/shared_replicated/random/bytes:1024"),
                       .status = Status::failed,
                       .reason = "output 3 is 0",
                       .failure = Failure::wrong_output});
  const Advice advice = advise({table(1024, Pattern::random)}, run);
  EXPECT_EQ(advice.winner, Path::ldg);
  EXPECT_THAT(advice.excluded[0].reason, HasSubstr("shared_replicated FAILED in this run"));
}

TEST(Advice, SaysThatItsRulesAreHoppers) {
  readpath::Run run = imaginary::run();
  EXPECT_THAT(advice_json(advise({table(64, Pattern::random)}, run), ""), Not(HasSubstr("Hopper")));
  run.context.gpu.compute_capability = "7.5";
  const Advice advice = advise({table(64, Pattern::random)}, run);
  EXPECT_THAT(advice_text(advice, ""), HasSubstr("Hopper"));
  EXPECT_THAT(advice_json(advice, ""), HasSubstr("fitted on Hopper"));
}

TEST(Snippet, FitsTheElementAndTheSize) {
  const auto snippet_for = [](Path path, const std::string& element, std::int64_t entries) {
    return snippet(
        path, {{.element = parse_element(element), .entries = entries, .block = 256}, element});
  };
  EXPECT_THAT(snippet_for(Path::param, "Float64_t", 100),
              HasSubstr("Table<double, readpath::Param<800>>"));
  EXPECT_THAT(snippet_for(Path::ldg, "fp8", 100), HasSubstr("Table<unsigned char, readpath::Ldg>"));
  EXPECT_THAT(snippet_for(Path::ldg, "size_t", 100), HasSubstr("Table<size_t,"));
  EXPECT_THAT(snippet_for(Path::ldg, "half2", 100), HasSubstr("Table<__half2,"));
  EXPECT_THAT(snippet_for(Path::shared, "u8", 49152), Not(HasSubstr("allow_shared_bytes")));
  EXPECT_THAT(snippet_for(Path::shared, "u8", 49153), HasSubstr("allow_shared_bytes"));
}

TEST(Snippet, HasThePatternsShapeAndTheLaunch) {
  Question question{table(48, Pattern::fixed), "float", true, 1000};
  question.access.block = 128;
  for (const std::string& text :
       {snippet(Path::param, question), plain_snippet(Path::param, question, imaginary::gpu())}) {
    EXPECT_THAT(text, Not(HasSubstr("indices")));
    EXPECT_THAT(text, HasSubstr("k < 12"));
    EXPECT_THAT(text, HasSubstr("int blocks = 8"));
  }
  EXPECT_THAT(plain_snippet(Path::shared, question, imaginary::gpu()), Not(HasSubstr("readpath")));
}

}  // namespace
}  // namespace readpath
