// The output checks of suites update and reuse must be able to fail.
#include <readpath/capacity_error.hpp>
#include <readpath/harness/handles.hpp>
#include <readpath/harness/seeded.hpp>
#include <readpath/model/case_keys.hpp>

#include "bench/launch/launch.hpp"
#include "bench/reuse/reuse.hpp"
#include "bench/reuse/staging.hpp"
#include "bench/suite_named.hpp"
#include "bench/update/update.hpp"
#include "gpu_test.hpp"

namespace readpath {
namespace {

using LaunchChecks = GpuTest;

const Gpu kSmallGpu = [] {
  Gpu gpu;
  gpu.sms = 5;
  return gpu;
}();

bool passes(const Trial& trial) {
  const OwnedStream stream = make_stream();
  for (int repetition = 0; repetition < 3; ++repetition) {
    trial.check.poison();
    trial.launch.enqueue(stream.get());
    READPATH_CUDA(cudaStreamSynchronize(stream.get()));
  }
  return !trial.check.mismatch();
}

TEST_F(LaunchChecks, PassAtSizesOutsideTheDefaults) {
  const Sweep sweep{.axes = {{"bytes", {std::int64_t{4}, std::int64_t{3004}}},
                             {"reads", {std::int64_t{3}, std::int64_t{531}}}}};
  for (const Suite& suite :
       {suite_named("update"), suite_named("reuse"), suite_named("argument")}) {
    for (const Group& group : suite.groups(sweep)) {
      const TrialFactory make_trial = group.open(kSmallGpu);
      for (const CaseId& id : group.cases) {
        const bool may_not_fit = id.path == "shuffle" || id.path == "shared_replicated";
        if (may_not_fit && id.integer("bytes") > 4) continue;
        EXPECT_TRUE(passes(make_trial(id))) << id.name();
      }
    }
  }
}

TEST_F(LaunchChecks, CatchOneEarlyLaunchWithStaleContents) {
  const auto versions = std::make_shared<const Versions>(50);
  for (const Path path : {Path::param, Path::constant, Path::global, Path::texture}) {
    Receiver receiver = make_receiver(path, *versions);
    receiver.write = [write = receiver.write, count = 0](auto... arguments) mutable {
      if (++count != 5) write(arguments...);
    };
    const CaseId id{"update", name_of(path), "uniform", {{"launch", "stream"}}};
    EXPECT_FALSE(passes(update_trial(id, versions, receiver))) << id.name();
  }
}

TEST_F(LaunchChecks, CatchOneWrongEntryInReuse) {
  const Group group = suite_named("reuse").groups({.quick = true}).at(0);
  const auto data = std::make_shared<ReuseData>(group.cases[0], kSmallGpu);
  data->table.back() ^= 1;
  const TrialFactory make_trial = reuse_trials(data);
  for (const CaseId& id : group.cases) EXPECT_FALSE(passes(make_trial(id))) << id.name();
}

TEST_F(LaunchChecks, AllCasesOfALaunchCanBeLiveTogether) {
  for (const Access& access :
       {Access{.entries = 8, .pattern = Pattern::random, .stream_bits = 8},
        Access{.entries = 8, .pattern = Pattern::sequential, .at_counter = true}}) {
    const CaseId model{
        "launch", "", name_of(access.pattern), {key::kThreads(5000), key::kReads(27)}};
    const TrialFactory make_trial = open_launch(access, model, kSmallGpu);
    std::vector<Trial> trials;
    for (const CaseId& id : cases_on(all_paths(), model)) {
      for (const CaseId& one : {id, via(id, kOnlyReads), via(id, kNoReads)}) {
        EXPECT_TRUE(passes(trials.emplace_back(make_trial(one)))) << one.name();
      }
    }
  }
}

TEST_F(LaunchChecks, EveryWayStagesTheWholeTableAndOneWrongEntryShows) {
  for (const std::int64_t bytes : {260, 16 << 10, 40004}) {
    const auto table = seeded_bits<std::uint32_t>(bytes / 4, 1);
    std::vector<std::uint32_t> wrong = table;
    wrong.back() ^= 1;
    const Gpu gpu{.sms = 48};
    for (const CaseId& id : staging_group(bytes).cases) {
      try {
        EXPECT_TRUE(passes(open_staging(table, table, gpu)(id))) << id.name();
        EXPECT_FALSE(passes(open_staging(table, wrong, gpu)(id))) << id.name();
      } catch (const CapacityError& error) {
        EXPECT_NE(std::string(error.what()).find("needs a GPU of sm_"), std::string::npos);
      }
    }
  }
}

}  // namespace
}  // namespace readpath
