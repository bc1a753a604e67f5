// The output checks of suites kernels, interpolation and advice must be able to fail.
#include <algorithm>

#include <readpath/capacity_error.hpp>
#include <readpath/cuda/device.hpp>

#include "bench/claims/large_tables.hpp"
#include "bench/interpolation/interpolation.hpp"
#include "bench/kernels/kernel_launch.hpp"
#include "bench/suite_named.hpp"
#include "gpu_test.hpp"

namespace readpath {
namespace {

using KernelChecks = GpuTest;

std::optional<std::string> mismatch_of(const Trial& trial) {
  trial.check.poison();
  trial.launch.enqueue(nullptr);
  READPATH_CUDA(cudaDeviceSynchronize());
  return trial.check.mismatch();
}

real::KernelLaunches all_launches() {
  real::KernelLaunches launches = real::fitted_launches();
  for (const real::KernelLaunch& launch : real::held_out_launches()) launches.push_back(launch);
  return launches;
}

TEST_F(KernelChecks, PassOnEveryPathThatHoldsTheTable) {
  for (const Group& group : suite_named("kernels").groups({})) {
    const TrialFactory make_trial = group.open({});
    for (const CaseId& id : group.cases) {
      try {
        const Trial trial = make_trial(id);
        EXPECT_EQ(mismatch_of(trial), std::nullopt) << id.name();
        EXPECT_EQ(trial.launch.kernel.value().local_bytes, 0) << id.name();
      } catch (const CapacityError& error) {
        EXPECT_EQ(std::string(error.what()).find("not compiled"), std::string::npos) << id.name();
      }
    }
  }
}

TEST_F(KernelChecks, CatchATableWhoseEntriesHaveMoved) {
  for (const real::KernelLaunch& launch : all_launches()) {
    real::Workload workload = launch.open();
    real::Bytes& table = workload.table;
    const std::ptrdiff_t element_bytes = std::ssize(table) / launch.shape.entries;
    std::rotate(table.begin(), table.begin() + element_bytes, table.end());
    // A sum over all charges is the same in any order, so one also takes its neighbour's value.
    std::copy_n(table.begin(), element_bytes, table.end() - element_bytes);
    const Trial trial = real::trials_of(workload)({kKernelsSuite, "ldg"});
    EXPECT_NE(mismatch_of(trial), std::nullopt) << launch.kernel << " " << launch.shape.entries;
  }
}

TEST_F(KernelChecks, CatchOutputThatWasNeverWritten) {
  const Trial trial = real::trials_of(all_launches().back().open())({kKernelsSuite, "ldg"});
  trial.check.poison();
  EXPECT_NE(trial.check.mismatch(), std::nullopt);
}

TEST_F(KernelChecks, LargeTablesOfSuiteAdviceAreReadCorrectly) {
  const Gpu gpu{.sms = device_attribute(cudaDevAttrMultiProcessorCount)};
  const bool is_hopper = device_attribute(cudaDevAttrComputeCapabilityMajor) == 9;
  for (const std::vector<Group>& groups : {cluster_groups(), stream_hint_groups()}) {
    for (const Group& group : groups) {
      const TrialFactory make_trial = group.open(gpu);
      for (const CaseId& id : group.cases) {
        try {
          const Trial trial = make_trial(id);
          trial.check.poison();
          EXPECT_NE(trial.check.mismatch(), std::nullopt) << id.name();
          EXPECT_EQ(mismatch_of(trial), std::nullopt) << id.name();
        } catch (const CapacityError& error) {
          EXPECT_TRUE(id.path == "shared" && !is_hopper) << id.name() << ": " << error.what();
        }
      }
    }
  }
}

TEST_F(KernelChecks, InterpolationShowsItsErrorAndCatchesAShiftedGrid) {
  const Gpu gpu{.sms = 2};
  for (const Group& group : suite_named("interpolation").groups({})) {
    const Grid grid = grid_of(group.cases[0]);
    Grid shifted = grid;
    std::rotate(shifted.values.begin(), shifted.values.begin() + 1, shifted.values.end());
    const TrialFactory right = group.open(gpu);
    const TrialFactory wrong = interpolation_trials(group.cases[0], gpu, grid, shifted);
    for (const CaseId& id : group.cases) {
      if (id.path == "shared" && id.integer("bytes") > 48 << 10) continue;
      const Trial trial = right(id);
      EXPECT_EQ(mismatch_of(trial), std::nullopt) << id.name();
      EXPECT_EQ(trial.details.at("error") > 1e-4, id.path == "texture") << id.name();
      EXPECT_NE(mismatch_of(wrong(id)), std::nullopt) << id.name();
    }
  }
}

}  // namespace
}  // namespace readpath
