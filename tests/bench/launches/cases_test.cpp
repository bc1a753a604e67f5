#include <set>

#include <gtest/gtest.h>

#include <readpath/capacity_error.hpp>
#include <readpath/model/errors.hpp>

#include "bench/suite_named.hpp"

namespace readpath {
namespace {

std::vector<Suite> suites() {
  return {suite_named("update"), suite_named("reuse"), suite_named("argument")};
}

Sweep with_bytes(std::int64_t bytes) { return {.axes = {{"bytes", {bytes}}}}; }

TEST(LaunchCases, KeepTheNamesThatTheAnalysisReads) {
  std::set<std::string> names;
  for (const Suite& suite : suites()) {
    for (const Group& group : suite.groups({})) {
      for (const CaseId& id : group.cases) {
        EXPECT_TRUE(names.insert(id.name()).second) << id.name();
        EXPECT_EQ(id.group_name(), group.cases[0].group_name());
      }
    }
  }
  for (const char* name : {"update/param/uniform/bytes:200/launch:stream",
                           "update/global/uniform/bytes:200/launch:stream/via:unchanged",
                           "update/constant/uniform/bytes:32000/launch:graph/via:device",
                           "reuse/constant/uniform/bytes:1024/reads:1/cache:cold",
                           "reuse/shared/random/bytes:1024/reads:4096/cache:warm/via:one_thread",
                           "argument/param/uniform/bytes:1024/via:address_taken"}) {
    EXPECT_TRUE(names.contains(name)) << name;
  }
}

TEST(LaunchCases, AreOneGroupWhenQuick) {
  for (const Suite& suite : suites()) EXPECT_EQ(suite.groups({.quick = true}).size(), 1U);
}

TEST(LaunchCases, TakeAnyWholeNumberOfWords) {
  for (const Suite& suite : suites()) {
    for (const Group& group : suite.groups(with_bytes(3000))) {
      EXPECT_EQ(group.cases[0].integer("bytes"), 3000);
    }
    EXPECT_THROW(suite.groups(with_bytes(3001)), InputError);
  }
  EXPECT_THROW(suite_named("reuse").groups({.axes = {{"reads", {std::int64_t{0}}}}}), InputError);
}

TEST(LaunchCases, AreUnsupportedPastTheSuitesLimit) {
  for (const Suite& suite : suites()) {
    EXPECT_THROW(suite.groups(with_bytes(64 << 20)).at(0).open({}), CapacityError);
  }
}

}  // namespace
}  // namespace readpath
