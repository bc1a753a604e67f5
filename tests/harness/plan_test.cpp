#include <set>

#include <gmock/gmock.h>

#include <readpath/bench/suites.hpp>
#include <readpath/harness/plan.hpp>
#include <readpath/harness/range_name.hpp>
#include <readpath/model/errors.hpp>

namespace readpath {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

std::vector<std::string> names(const Sweep& sweep, const Selection& selection = {}) {
  std::vector<std::string> found;
  for (const Group& group : plan_run(built_in_suites(), sweep, selection)) {
    for (const CaseId& id : group.cases) {
      EXPECT_EQ(id.group_name(), group.cases[0].group_name());
      found.push_back(id.name());
    }
  }
  return found;
}

TEST(Plan, EveryDefaultCaseHasARangeOfItsOwnThatNeedsNoEscaping) {
  std::set<std::string> ranges;
  for (const std::string& name : names({})) {
    const std::string range = range_name(parse_case_name(name));
    EXPECT_EQ(range.find_first_of("/@,[]*+:\\ "), std::string::npos) << range;
    EXPECT_TRUE(ranges.insert(range).second) << range;
  }
  EXPECT_THAT(ranges,
              Contains("read.constant.divergent.element_u32.bytes_1024.distinct_8.stride_1"));
}

TEST(Plan, DefaultsThatATableCannotHoldAreNotGenerated) {
  const auto all = names({});
  EXPECT_THAT(all, Contains("read/ldg/divergent/element:u32/bytes:1024/distinct:8/stride:32"));
  EXPECT_THAT(all, Not(Contains(HasSubstr("bytes:1024/distinct:16/stride:32"))));
}

TEST(Plan, AxesReplaceTheDefaultsOfTheSuitesThatHaveThem) {
  const Sweep sweep{
      .axes = {{"bytes", {std::int64_t{3000}}}, {"element", {"CHAR"}}, {"distinct", {"3"}}}};
  const auto all = names(sweep);
  EXPECT_THAT(all, Contains("read/param/divergent/element:u8/bytes:3000/distinct:3/stride:128"));
  EXPECT_THAT(all, testing::Each(testing::ContainsRegex("^read/.*element:u8/bytes:3000")));
}

TEST(Plan, AnyPossibleCaseCanBeNamed) {
  for (const char* name : {"read/shared/zipf/element:u16/bytes:778/skew:1.5/block:64/stream_bits:8",
                           "read/ldg/divergent/element:u64/bytes:4000/distinct:5/stride:7",
                           "latency/constant/uniform/element:u32/bytes:2112",
                           "latency/ldg/uniform/element:u32/bytes:32000/cache:cold"}) {
    EXPECT_THAT(names({}, {.names = {name, name}}), testing::ElementsAre(name));
  }
}

TEST(Plan, WhatTheUserAsksForIsRefusedIfImpossible) {
  const std::vector<std::pair<decltype(Sweep::axes), const char*>> refusals = {
      {{{"bytes", {"1024"}}, {"distinct", {"16"}}, {"stride", {"32"}}}, "need 481 entries"},
      {{{"bytes", {"16"}}, {"distinct", {"8"}}}, "need 8 entries"},
      {{{"distinct", {"32"}}, {"stride", {"9000"}}}, "give --bytes"},
      {{{"distinct", {"2", "32"}}, {"stride", {"200"}}}, "32 addresses at a stride of 200"},
      {{{"stride", {"9000"}}}, "2 addresses at a stride of 9000"},
      {{{"stream_bits", {"132"}}}, "--stream-bits: '132'"},
      {{{"bytes", {"1001"}}}, "whole number of u32"},
      {{{"bytes", {"9000000000000000000"}}}, "at most"},
      {{{"distinct", {"33"}}}, "distinct"},
      {{{"block", {"100"}}}, "multiple of 32"},
      {{{"stream_bits", {"3"}}}, "multiple of 4"},
      {{{"skew", {"nan"}}}, "skew"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { names({.axes = refusal.first}, {.suites = {"read"}}); },
                ThrowsMessage<InputError>(HasSubstr(refusal.second)));
  }
  EXPECT_THAT(
      [] {
        names({.axes = {{"skew", {"2"}}}}, {.suites = {"latency"}});
      },
      ThrowsMessage<InputError>(HasSubstr("bytes, distinct")));
}

TEST(Plan, OptionsThatDoNotGoTogetherAreNamed) {
  const auto refuses = [](const Sweep& sweep, const Selection& selection, const char* cause) {
    EXPECT_THAT([&] { names(sweep, selection); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses({.axes = {{"bytes", {"2048"}}}}, {.names = {"read/ldg/uniform/element:u32/bytes:1024"}},
          "cannot go with --bytes");
  refuses({.axes = {{"element", {"u8"}}, {"radius", {"3"}}}}, {},
          "no suite takes --element and --radius together");
  refuses({.axes = {{"bytes", {"2147483648"}}}}, {}, "suite latency: --bytes");
  refuses({.quick = true}, {.patterns = {"zipf"}}, "among the few of --quick");
}

}  // namespace
}  // namespace readpath
