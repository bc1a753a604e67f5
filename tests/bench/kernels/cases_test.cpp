// What suites kernels and interpolation declare, which needs no GPU.
#include <map>
#include <set>

#include <gtest/gtest.h>

#include <readpath/model/case_keys.hpp>

#include "bench/interpolation/interpolation.hpp"
#include "bench/suite_named.hpp"
#include "cli/plans/advise_plan.hpp"
#include "cli/plans/declared_question.hpp"

namespace readpath {
namespace {

std::string arguments_of(const std::string& name) {
  for (const DeclaredLaunch& launch : declared_launches()) {
    if (launch.group.name() != name) continue;
    std::string line;
    for (const std::string& word : launch.arguments) line += (line.empty() ? "" : " ") + word;
    return line;
  }
  return "no such launch";
}

TEST(KernelCases, SetAThirdOfTheKernelsAside) {
  const std::vector<DeclaredLaunch> launches = declared_launches();
  const std::vector<Group> groups = suite_named("kernels").groups({});
  ASSERT_EQ(launches.size(), groups.size());
  std::map<std::string, std::set<std::string>> kernels;
  std::set<std::string> names;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const CaseId& group = launches[i].group;
    EXPECT_EQ(groups[i].cases[0].group_name(), group.name());
    EXPECT_EQ(groups[i].cases.size(), kAllPaths.size());
    EXPECT_TRUE(names.insert(group.name()).second) << group.name();
    kernels[group.at(key::kSet)].insert(group.at(key::kKernel));
  }
  EXPECT_GE(names.size(), 60);
  EXPECT_EQ(kernels[kFittedSet].size(), 12);
  EXPECT_EQ(kernels[kHeldOutSet].size(), 6);
}

TEST(KernelCases, StayOutOfADefaultRun) {
  for (const Suite& suite : built_in_suites()) EXPECT_NE(suite.name, kKernelsSuite);
  EXPECT_EQ(optional_suites().at(0).name, kKernelsSuite);
}

TEST(KernelCases, DeclareWhatTheirAuthorsKnow) {
  EXPECT_EQ(arguments_of(
                "kernels/*/random/set:fitted/kernel:dfa/entries:8192/reads:1024/block:64/blocks:4"),
            "--element u16 --entries 8192 --pattern random --reads-per-thread 1024 --threads 256 "
            "--block 64 --stream-bits 8 --dependent");
  // 256 samples and 224 more, and too little streaming to mention.
  EXPECT_EQ(arguments_of("kernels/*/sequential/set:fitted/kernel:fir/entries:225/reads:225/"
                         "block:256/blocks:8192"),
            "--element float --entries 225 --pattern sequential --reads-per-thread 225 --threads "
            "2097152 --block 256 --shared-budget 1920");
}

TEST(KernelCases, AskQuestionsThatAdviseTakes) {
  const Program program{built_in_suites()};
  for (const DeclaredLaunch& launch : declared_launches()) {
    const CaseId& id = launch.group;
    SCOPED_TRACE(id.name());
    EXPECT_NO_THROW({
      const Question question = cli::question_of(launch);
      EXPECT_EQ(name_of(question.access.pattern), id.pattern);
      EXPECT_EQ(question.reads_per_thread, id.at(key::kReads));
      EXPECT_EQ(question.threads, id.at(key::kBlock) * id.integer("blocks"));
      EXPECT_EQ(question.access.trace ? question.access.trace->size() * kWarpSize : 0,
                launch.trace.size());
      EXPECT_FALSE(cli::plan_advice(program, question).empty());
    });
  }
}

TEST(KernelCases, InterpolateWithinTheGrid) {
  for (const Group& group : suite_named("interpolation").groups({})) {
    const Grid grid = grid_of(group.cases[0]);
    std::size_t entries = 1;
    for (int axis = 0; axis < grid.dimensions; ++axis) entries *= grid.side;
    EXPECT_EQ(entries, grid.values.size());
    const auto last = static_cast<float>(grid.side - 1);
    EXPECT_EQ(coordinate_of(0, last), 0);
    EXPECT_EQ(coordinate_of(1U << 31, last), last / 2);
    EXPECT_LT(coordinate_of(UINT32_MAX, last), last);
  }
}

}  // namespace
}  // namespace readpath
