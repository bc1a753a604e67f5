// Each rule is led through its verdicts, one change to the results at a time.
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "level_run.hpp"

namespace readpath::made_up {
namespace {

using enum ClaimVerdict;
using Change = std::function<void(readpath::Run&)>;

Change costs(const char* pattern, double factor) {
  return [=](readpath::Run& run) { scale_cases(run, pattern, factor); };
}

Change counts(const char* pattern, double count) {
  return [=](readpath::Run& run) {
    edit_cases(run, pattern, [=](CaseResult& result) {
      result.passes.measured = result.details["loads_per_read"] = count;
    });
  };
}

Change mismatches(const char* pattern) {
  return [=](readpath::Run& run) {
    edit_cases(run, pattern, [](CaseResult& result) {
      result = {result.id, Status::failed, "output 0 is 1, but the CPU reference has 2"};
    });
  };
}

Change refuses(const char* id) {
  return [=](readpath::Run& run) {
    for (CompileProbe& probe : run.context.probes) probe.passed = probe.passed && probe.id != id;
  };
}

struct Story {
  ClaimVerdict at_first;  // where everything costs the same
  std::vector<std::pair<Change, ClaimVerdict>> steps;
};

const std::map<std::string, Story> kStories = {
    {"constant-broadcast",
     {fails,
      {{costs("read/constant/divergent/*distinct:[13]?/*", 20), fails},
       {counts("read/constant/divergent/*", 4), partly},
       {costs("read/constant/divergent/*distinct:[24]/*", 2), holds}}}},
    {"constant-block-uniform",
     {fails,
      {{costs("*via:block_uniform", 0.97), fails}, {costs("*via:block_uniform", 0.5), holds}}}},
    {"constant-beats-global",
     {fails,
      {{costs("read/constant/fixed/*", 0.5), partly}, {costs("read/constant/*", 0.5), holds}}}},
    {"constant-as-register",
     {holds,
      {{costs("read/constant/fixed/*bytes:????", 1.4), partly},
       {costs("read/constant/fixed/*", 1.4), fails}}}},
    {"constant-cache-8k",
     {holds,
      {{costs("latency/constant/*:8192", 1.1), holds},
       {costs("latency/constant/*:8192", 3), fails}}}},
    {"constant-miss-as-global",
     {holds,
      {{costs("latency/constant/*cold", 0.5), fails},
       {costs("latency/constant/*cold", 1.1), holds},
       {costs("latency/constant/*cold", 2), fails}}}},
    {"constant-needs-reuse",
     {partly,
      {{costs("reuse/constant/*reads:1/*", 0.5), fails},
       {costs("reuse/constant/*", 0.5), partly},
       {costs("reuse/constant/*reads:1/*", 1), holds}}}},
    {"small-fixed-tie",
     {holds,
      {{costs("*/global/fixed/*", 3), fails}, {costs("affine/global/*repeats:1", 1.03), partly}}}},
    {"runtime-index-global",
     {fails, {{costs("read/global/*", 0.5), partly}, {costs("convolution/global/*", 0.5), holds}}}},
    {"ldg-beats-constant",
     {fails,
      {{costs("read/ldg/random/*", 0.8), partly}, {costs("read/ldg/random/*", 0.1), holds}}}},
    {"restrict-gives-ldg", {holds, {{refuses("restrict"), fails}}}},
    {"texture-beats-divergent-constant",
     {fails,
      {{costs("read/texture/*", 0.5), holds}, {costs("read/texture/*distinct:2/*", 2), partly}}}},
    {"texture-convolution",
     {fails,
      {{costs("*via:image_texture", 0.8), holds},
       {costs("*radius:1/*via:image_texture", 0.9), partly}}}},
    {"global-beats-texture", {fails, {{costs("read/global/random/*", 0.5), holds}}}},
    {"cluster-suits-large-table",
     {fails,
      {{costs("*via:cluster", 2), fails},
       {costs("*bytes:1048576/*via:cluster", 0.8), partly},
       {costs("*via:cluster", 0.8), holds},
       {costs("*bytes:262144/*via:cluster", 1), partly}}}},
    {"hints-keep-table-cached",
     {fails,
      {{costs("*via:evict_first", 0.97), fails},
       {costs("*via:no_allocate", 1.5), fails},
       {costs("*stream_bits:1024/via:evict_first", 0.8), partly},
       {costs("*stream_bits:32/via:no_allocate", 0.8), holds}}}},
    {"stage-by-one-thread",
     {fails, {{costs("reuse/constant/*", 2), holds}, {costs("*via:one_thread", 1.5), partly}}}},
    {"large-filter-global",
     {fails,
      {{costs("convolution/constant/*", 2), holds}, {costs("convolution/shared/*", 0.5), partly}}}},
    {"oversize-is-free",
     {holds,
      {{costs("advice/constant/*reads:8/launches:*[26]", 1.2), partly},
       {costs("advice/constant/*reads:4096", 1.2), fails}}}},
    {"small-args-are-cheap",
     {holds, {{costs("advice/param/*", 1.03), holds}, {costs("advice/param/*", 1.2), fails}}}},
    {"only-symbols-reach-constant", {fails, {{counts("read/param/*", 0), holds}}}},
    {"pointer-is-not-constant", {holds, {{counts("*via:constant_pointer", 0), fails}}}},
    {"array-parameter-copies", {holds, {{refuses("array-parameter"), fails}}}},
    {"constant-needs-host",
     {fails,
      {{mismatches("recurrence/constant/*"), partly},
       {mismatches("*via:surface"), partly},
       {mismatches("recurrence/texture/*"), holds}}}},
    {"constant-read-only",
     {partly, {{refuses("kernel-write"), holds}, {mismatches("*via:round_trip"), partly}}}},
    {"constant-static-size", {fails, {{refuses("runtime-size"), holds}}}},
    {"constant-64k", {fails, {{refuses("over-64k"), partly}, {refuses("unused-over-64k"), holds}}}},
    {"units-escape-64k",
     {holds, {{refuses("two-units-rdc"), partly}, {refuses("two-units"), fails}}}},
    {"one-buffer-many-types",
     {holds,
      {{costs("alternatives/constant/*launches:1", 1.2), partly},
       {costs("alternatives/constant/*launches:16", 1.2), fails}}}},
    {"max-128-symbols",
     {fails, {{mismatches("*symbols:256"), holds}, {refuses("many-symbols"), holds}}}},
};

std::vector<std::string> claim_ids() {
  const readpath::Run empty;
  std::vector<std::string> ids;
  for (const Claim& claim : judge_claims(empty)) ids.push_back(claim.id);
  return ids;
}

using Rule = testing::TestWithParam<std::string>;

TEST_P(Rule, FollowsTheResults) {
  ASSERT_TRUE(kStories.contains(GetParam()));
  const Story& story = kStories.at(GetParam());
  readpath::Run run = level_run();
  const Claim first = claim_of(run, GetParam());
  EXPECT_EQ(name_of(first.verdict), name_of(story.at_first)) << first.evidence;
  EXPECT_FALSE(first.quoted.empty() && first.probes.empty());

  std::set<ClaimVerdict> verdicts = {first.verdict};
  for (const auto& [change, verdict] : story.steps) {
    change(run);
    const Claim claim = claim_of(run, GetParam());
    EXPECT_EQ(name_of(claim.verdict), name_of(verdict)) << claim.evidence;
    EXPECT_TRUE(claim.verdict == first.verdict || claim.evidence != first.evidence);
    verdicts.insert(claim.verdict);
  }
  EXPECT_GT(verdicts.size(), 1U);
}

INSTANTIATE_TEST_SUITE_P(Claims, Rule, testing::ValuesIn(claim_ids()), [](const auto& test) {
  std::string name = test.param;
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

}  // namespace
}  // namespace readpath::made_up
