#include <gtest/gtest.h>

#include "analysis/made_up.hpp"
#include "level_run.hpp"

namespace readpath::made_up {
namespace {

void flag_cases(readpath::Run& run, const std::string& pattern) {
  edit_cases(run, pattern, [](CaseResult& result) { result.flags = {flag::kUnsteady}; });
}

TEST(Evidence, AnEmptyRunTestsNothingAndSaysWhatToRun) {
  const readpath::Run empty;
  const std::vector<Claim> claims = judge_claims(empty);
  EXPECT_EQ(claims.size(), 30U);
  for (const Claim& claim : claims) {
    EXPECT_EQ(claim.verdict, ClaimVerdict::untested) << claim.id;
    EXPECT_PRED2(holds, claim.evidence, "run `readpath run --");
  }
  EXPECT_EQ(claim_of(empty, "runtime-index-global").command,
            "readpath run --suite read,convolution");
}

TEST(Evidence, NoVerdictRestsOnFlaggedCases) {
  readpath::Run run = level_run();
  flag_cases(run, "*");
  for (const Claim& claim : judge_claims(run)) EXPECT_TRUE(claim.cases.empty()) << claim.id;
  const Claim claim = claim_of(run, "constant-beats-global");
  EXPECT_EQ(claim.verdict, ClaimVerdict::untested);
  EXPECT_PRED2(holds, claim.evidence, "is flagged unsteady");
  EXPECT_EQ(claim_of(run, "restrict-gives-ldg").verdict, ClaimVerdict::holds);
}

TEST(Evidence, OneOddOrFlaggedCaseChangesNothing) {
  readpath::Run run = level_run();
  scale_cases(run, "read/constant/fixed/*:1024", 0.1);
  flag_cases(run, "read/global/uniform/*:1024");
  EXPECT_EQ(claim_of(run, "constant-beats-global").verdict, ClaimVerdict::fails);
}

TEST(Evidence, PartOfAStatementDoesNotSpeakForAllOfIt) {
  readpath::Run run = level_run();
  scale_cases(run, "read/constant/*", 0.5);
  std::erase_if(run.cases, [](const CaseResult& result) { return result.id.pattern == "random"; });
  EXPECT_EQ(claim_of(run, "constant-beats-global").verdict, ClaimVerdict::untested);
}

TEST(Evidence, MissingCountersAreNotZeros) {
  readpath::Run run = level_run();
  edit_cases(run, "*", [](CaseResult& result) {
    result.passes = {};
    result.details.erase("loads_per_read");
  });
  for (const char* id :
       {"constant-broadcast", "only-symbols-reach-constant", "pointer-is-not-constant"}) {
    const Claim claim = claim_of(run, id);
    EXPECT_EQ(claim.verdict, ClaimVerdict::untested);
    EXPECT_PRED2(holds, claim.evidence, "has no counters");
    EXPECT_PRED2(holds, claim.evidence, "--counters on");
  }
}

TEST(Evidence, AProbeWhoseControlFailedDecidesNothing) {
  readpath::Run run = level_run();
  run.context.probes = {{"runtime-size", "1.2.3", false, false, "no host compiler"}};
  const Claim claim = claim_of(run, "constant-static-size");
  EXPECT_EQ(claim.verdict, ClaimVerdict::untested);
  EXPECT_PRED2(holds, claim.evidence, "no host compiler");
}

TEST(Evidence, AFailureOtherThanAMismatchDecidesNothing) {
  readpath::Run run = level_run();
  edit_cases(run, "recurrence/constant/*", [](CaseResult& result) {
    result = {result.id, Status::failed, "out of memory"};
  });
  EXPECT_EQ(claim_of(run, "constant-needs-host").verdict, ClaimVerdict::untested);
}

TEST(Evidence, ARunWithoutTheLargeTablesSaysSo) {
  readpath::Run run = level_run();
  std::erase_if(run.cases, [](const CaseResult& result) {
    return result.id.suite == "advice" && result.id.pattern == "random";
  });
  for (const char* id : {"cluster-suits-large-table", "hints-keep-table-cached"}) {
    const Claim claim = claim_of(run, id);
    EXPECT_EQ(claim.verdict, ClaimVerdict::untested);
    EXPECT_PRED2(holds, claim.evidence, "is not in this run");
    EXPECT_PRED2(holds, claim.evidence, "; run `readpath run --suite advice`");
  }
}

TEST(Evidence, ClustersAreJudgedOnTheSizesThatTheGpuHolds) {
  const auto refuse = [](CaseResult& result) {
    result = {result.id, Status::unsupported, "no room"};
  };
  readpath::Run run = level_run();
  scale_cases(run, "*via:cluster", 0.5);
  edit_cases(run, "*bytes:1048576/*via:cluster", refuse);
  EXPECT_EQ(claim_of(run, "cluster-suits-large-table").verdict, ClaimVerdict::holds);

  edit_cases(run, "*via:cluster", refuse);
  const Claim claim = claim_of(run, "cluster-suits-large-table");
  EXPECT_EQ(claim.verdict, ClaimVerdict::untested);
  EXPECT_PRED2(holds, claim.evidence, "is unsupported (no room)");
  EXPECT_PRED2(holds, claim.evidence, "on a GPU that supports it, run");
}

TEST(Evidence, NamesTheHintThatGainsMost) {
  readpath::Run run = level_run();
  scale_cases(run, "*via:evict_first", 0.9);
  scale_cases(run, "*stream_bits:1024/via:no_allocate", 0.5);
  EXPECT_PRED2(holds, claim_of(run, "hints-keep-table-cached").evidence,
               "(16 MiB, 128 B streamed a read, no_allocate)");
}

TEST(Evidence, GivesTheCrossoverAndTheCacheEdge) {
  readpath::Run run = level_run();
  scale_cases(run, "read/texture/*", 0.25);
  scale_cases(run, "read/texture/*distinct:[24]/*", 1);
  EXPECT_PRED2(holds, claim_of(run, "texture-beats-divergent-constant").evidence,
               "is ahead from 8 addresses");
  scale_cases(run, "latency/constant/*bytes:[48]???", 3);
  EXPECT_EQ(claim_of(run, "constant-cache-8k").evidence,
            "A dependent read takes 1,000 cycles up to 3 KiB, and 3,000 at 4 KiB.");
}

}  // namespace
}  // namespace readpath::made_up
