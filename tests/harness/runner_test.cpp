#include <algorithm>
#include <stdexcept>

#include <gmock/gmock.h>

#include <readpath/capacity_error.hpp>

#include "bench/common/block_spans.hpp"
#include "fake_gpu.hpp"

namespace readpath {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Runner : public testing::Test {
 protected:
  CaseResult measure_one(const std::function<void(Trial&)>& change, MeasureOptions options = {}) {
    return gpu.run({gpu.group("uniform", {{"ldg", change}})}, options).cases.at(0);
  }

  FakeGpu gpu;
};

void throw_on_launch(Trial& trial, int failing_launch) {
  trial.launch.enqueue = [left = std::make_shared<int>(failing_launch)](CUstream_st* /*stream*/) {
    if (--*left == 0) throw std::runtime_error("out of memory");
  };
}

TEST_F(Runner, InterleavesNineRepetitionsOfEachCase) {
  const auto run = gpu.run({gpu.group("uniform", {{"ldg", {}}, {"shared", {}}, {"global", {}}})});
  EXPECT_TRUE(run.context.complete);
  ASSERT_EQ(run.benchmarks.size(), 27);
  EXPECT_EQ(run.benchmarks[9].name, "fake/ldg/uniform/manual_time");
  EXPECT_EQ(run.benchmarks[9].family_index, 1);
  EXPECT_DOUBLE_EQ(run.cases[0].time_ns.value_or(Estimate{}).median, 1e6);
  EXPECT_TRUE(run.cases[0].verified);
  EXPECT_THAT(run.cases[0].flags, IsEmpty());
  EXPECT_GT(std::unique(gpu.ranges.begin(), gpu.ranges.end()) - gpu.ranges.begin(), 3);
}

TEST_F(Runner, ChecksOnlyWhatATimedLaunchWroteAfterThePoison) {
  std::string events;
  measure_one([&](Trial& trial) {
    trial.launch.enqueue = [&](CUstream_st* /*stream*/) {
      events += 'L';
      gpu.ns = 1e6;
    };
    trial.check.poison = [&] { events += 'P'; };
    trial.check.mismatch = [&] { return events += 'C', std::nullopt; };
  });
  EXPECT_THAT(events, testing::EndsWith("PLC"));
}

TEST_F(Runner, AMismatchLeavesNoFigure) {
  const auto wrong = [](Trial& trial) { trial.check.mismatch = [] { return "output 3 is 0"; }; };
  const auto run = gpu.run({gpu.group("uniform", {{"ldg", wrong}, {"shared", {}}})});
  EXPECT_EQ(run.cases[0].status, Status::failed);
  EXPECT_EQ(run.cases[0].reason, "output 3 is 0");
  EXPECT_FALSE(run.cases[0].verified || run.cases[0].time_ns);
  EXPECT_EQ(run.cases[1].status, Status::ok);
  EXPECT_EQ(run.benchmarks.size(), 9);
}

TEST_F(Runner, ATableThatDoesNotFitIsUnsupported) {
  const auto result = measure_one([](Trial& /*trial*/) { throw CapacityError("at most 32"); });
  EXPECT_EQ(result.status, Status::unsupported);
  EXPECT_EQ(result.reason, "at most 32");
}

TEST_F(Runner, AnErrorInTheMiddleOfTheRepetitionsEndsOnlyItsCase) {
  const auto failing = [](Trial& trial) { throw_on_launch(trial, 20); };
  const auto run = gpu.run({gpu.group("uniform", {{"ldg", failing}, {"shared", {}}}),
                            gpu.group("random", {{"ldg", {}}})});
  EXPECT_TRUE(run.context.complete);
  EXPECT_THAT(run.cases[0].reason, HasSubstr("out of memory"));
  EXPECT_TRUE(run.cases[1].verified && run.cases[2].verified);
  EXPECT_EQ(run.benchmarks.size(), 18);
}

TEST_F(Runner, ALostContextKeepsWhatHadFinished) {
  gpu.usable = false;
  const auto failing = [](Trial& trial) { throw_on_launch(trial, 20); };
  const auto run = gpu.run({gpu.group("uniform", {{"ldg", {}}}),
                            gpu.group("random", {{"ldg", failing}, {"shared", {}}}),
                            gpu.group("zipf", {{"ldg", {}}})});
  EXPECT_FALSE(run.context.complete);
  ASSERT_EQ(run.cases.size(), 2);
  EXPECT_TRUE(run.cases[0].verified);
  EXPECT_EQ(run.cases[1].status, Status::failed);
}

TEST_F(Runner, AStopDropsTheUnfinishedGroupAtOnce) {
  Observer observer;
  observer.should_stop = [this] { return gpu.ranges.size() >= 12; };
  const auto run = gpu.run(
      {gpu.group("uniform", {{"ldg", {}}}), gpu.group("random", {{"ldg", {}}})}, {}, observer);
  EXPECT_FALSE(run.context.complete);
  EXPECT_EQ(run.cases.size(), 1);
  EXPECT_EQ(gpu.ranges.size(), 12);
}

TEST_F(Runner, PassingDoubtIsMeasuredAway) {
  gpu.other_work = [] { return true; };
  gpu.exposed = [this] { return gpu.ranges.size() <= 9; };
  EXPECT_THAT(measure_one({}).flags, IsEmpty());
  EXPECT_EQ(gpu.ranges.size(), 18);
}

TEST_F(Runner, LastingContentionIsFlaggedAfterThreeAttempts) {
  gpu.other_work = gpu.exposed = [] { return true; };
  EXPECT_THAT(measure_one({}).flags, ElementsAre("contended"));
  EXPECT_EQ(gpu.ranges.size(), 27);
}

TEST_F(Runner, ADisplayFlagsOnlyTheCasesWhoseSamplesItMet) {
  gpu.other_work = [] { return true; };
  gpu.exposed = [this] { return !gpu.ranges.empty() && gpu.ranges.back() == "fake.ldg.uniform"; };
  const auto run = gpu.run({gpu.group("uniform", {{"ldg", {}}, {"shared", {}}})});
  EXPECT_THAT(run.cases[0].flags, ElementsAre("contended"));
  EXPECT_THAT(run.cases[1].flags, IsEmpty());
}

TEST_F(Runner, ABusyHostAloneIsNoContention) {
  gpu.exposed = [] { return true; };
  EXPECT_THAT(measure_one({}).flags, IsEmpty());
}

TEST_F(Runner, AClockThatSettlesLowerIsNotedAndFlagsNothing) {
  gpu.clock_mhz = [] { return 700; };
  gpu.loaded_clock_mhz = 700;
  std::string notes;
  const auto run = gpu.run({gpu.group("uniform", {{"ldg", {}}}), gpu.group("zipf", {{"ldg", {}}})},
                           {}, {[&](const std::string& text) { notes += text; }});
  EXPECT_THAT(run.cases[0].flags, IsEmpty());
  EXPECT_THAT(run.cases[1].flags, IsEmpty());
  EXPECT_THAT(notes, HasSubstr("settled at 700 MHz"));
}

TEST_F(Runner, ALoopThatSpillsIsFlagged) {
  const auto with_local = [](std::int64_t bytes) {
    return [bytes](Trial& trial) {
      trial.cycles = [] { return 4.0; };
      trial.launch.kernel = KernelInfo{.local_bytes = bytes};
    };
  };
  EXPECT_THAT(measure_one(with_local(40)).flags, ElementsAre("local-memory"));
  EXPECT_THAT(measure_one(with_local(0)).flags, IsEmpty());
}

TEST_F(Runner, AThrottledOrMovingClockOrScatteredTimesAreUnsteady) {
  EXPECT_THAT(measure_one([this](Trial& trial) {
                trial.launch.enqueue = [this](CUstream_st* /*stream*/) {
                  gpu.ns = gpu.ranges.size() % 2 == 0 ? 1e6 : 1.1e6;
                };
              }).flags,
              ElementsAre("unsteady"));
  gpu.clock_mhz = [] { return 850; };
  EXPECT_THAT(measure_one({}).flags, ElementsAre("unsteady"));
  gpu.clock_mhz = [this] { return gpu.ranges.size() % 2 == 0 ? 1000 : 950; };
  EXPECT_THAT(measure_one({}).flags, ElementsAre("unsteady"));
}

TEST_F(Runner, ProfilingLaunchesOnceInTheRangeAndCountsNothing) {
  gpu.counters = Figures{{"any", 1}};
  const auto result =
      measure_one([](Trial& trial) { trial.counting = Counting{}; }, {.profile = true});
  EXPECT_THAT(gpu.ranges, ElementsAre("fake.ldg.uniform"));
  EXPECT_THAT(result.flags, ElementsAre("profiled", "few-samples"));
  EXPECT_FALSE(result.counters);
}

TEST_F(Runner, NoLaunchOutlastsAWatchdogWhateverTheTimeAskedFor) {
  double longest = 0;
  measure_one(
      [&](Trial& trial) {
        const auto rounds = std::make_shared<double>();
        trial.set_rounds = [rounds](std::uint32_t count) { *rounds = count; };
        trial.launch.enqueue = [&, rounds](CUstream_st* /*stream*/) {
          gpu.ns = 3000 + 5000 * *rounds;
          longest = std::max(longest, gpu.ns);
        };
      },
      {.repetitions = 1, .repetition_ns = 60e9});
  EXPECT_GT(longest, 10e6);
  EXPECT_LT(longest, 30e6);
}

TEST_F(Runner, PassesComeFromCountersOrAreNull) {
  const auto counted = [](Trial& trial) {
    trial.counting = Counting{.path = Path::constant, .reads = 10, .min_rounds = 4};
  };
  EXPECT_FALSE(measure_one(counted).passes.measured);
  gpu.counters = Figures{{"idc__requests.sum", 320}};
  EXPECT_EQ(measure_one(counted).passes.measured, 8);
  EXPECT_FALSE(measure_one(counted, {.counters = CounterMode::off}).counters);
}

TEST_F(Runner, CountsAGroupAtOnceAndAFailureThereCostsOnlyTheCountedCases) {
  gpu.counters = Figures{{"any", 1}};
  const auto counted = [](Trial& trial) { trial.counting = Counting{}; };
  const Group group = gpu.group("random", {{"global", counted}, {"ldg", counted}, {"param", {}}});
  std::vector<std::size_t> batches;
  gpu.on_count = [&](std::size_t trials) { batches.push_back(trials); };
  const auto run = gpu.run({group});
  EXPECT_THAT(batches, ElementsAre(2));
  EXPECT_TRUE(run.cases[0].counters && run.cases[1].counters && !run.cases[2].counters);

  gpu.on_count = [](std::size_t /*trials*/) { throw std::runtime_error("lost"); };
  const auto failed = gpu.run({group});
  EXPECT_EQ(failed.cases[0].reason, "lost");
  EXPECT_EQ(failed.cases[1].reason, "lost");
  EXPECT_EQ(failed.cases[2].status, Status::ok);
}

TEST_F(Runner, GlobalPassesAreNotToldFromOtherLoads) {
  gpu.counters = Figures{{"l1tex__data_pipe_lsu_wavefronts.sum", 320}};
  const auto result =
      measure_one([](Trial& trial) { trial.counting = Counting{.path = Path::ldg, .reads = 10}; });
  EXPECT_TRUE(result.counters);
  EXPECT_FALSE(result.passes.measured);
}

TEST_F(Runner, WhatTimesTheHostWaitsUntilTheCountersAreGone) {
  gpu.counters = Figures{{"any", 1}};
  const auto host_paced = [this](Trial& trial) {
    trial.operations = 64;
    trial.launch.enqueue = [this](CUstream_st* /*stream*/) { gpu.ns = gpu.counters ? 6000 : 5000; };
  };
  const auto counted = [](Trial& trial) { trial.counting = Counting{}; };
  const auto run = gpu.run(
      {gpu.group("uniform", {{"param", host_paced}}), gpu.group("random", {{"ldg", counted}})});
  ASSERT_EQ(run.cases.size(), 2);
  EXPECT_TRUE(run.cases[0].counters);
  EXPECT_NEAR(run.cases[1].time_ns.value_or(Estimate{}).median, 5000, 0.01);
  EXPECT_EQ(run.cases[0].waits_for_host, false);
  EXPECT_EQ(run.cases[1].waits_for_host, true);
}

TEST(BusyCycles, BlocksThatShareAnSmCountOnce) {
  EXPECT_EQ(busy_cycles({{100, 200, 0}, {150, 260, 0}, {9000, 9040, 1}}), 200);
}

}  // namespace
}  // namespace readpath
