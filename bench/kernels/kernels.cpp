// Suite kernels: real kernels on every path, against which `validate --kernels` scores `advise`.
#include <cmath>

#include <fmt/format.h>

#include <readpath/bench/suites.hpp>
#include <readpath/model/case_keys.hpp>

#include "kernel_launch.hpp"
#include "periodic.hpp"

namespace readpath {
namespace {

using real::KernelLaunch;

CaseId model_of(const char* set, const KernelLaunch& launch) {
  return {kKernelsSuite,
          "",
          launch.facts.pattern,
          {key::kSet(set),
           key::kKernel(launch.kernel),
           {"entries", std::int64_t{launch.shape.entries}},
           key::kReads(launch.facts.reads_per_thread),
           key::kBlock(launch.shape.block),
           {"blocks", std::int64_t{launch.shape.blocks}}}};
}

std::vector<std::string> arguments_of(const KernelLaunch& launch) {
  const real::Facts& facts = launch.facts;
  std::vector<std::string> words;
  const auto add = [&words](const char* option, const auto& value) {
    words.insert(words.end(), {option, fmt::format("{}", value)});
  };
  if (facts.struct_bytes != 0) {
    add("--element-bytes", facts.struct_bytes);
  } else {
    add("--element", facts.element);
  }
  add("--entries", launch.shape.entries);
  if (facts.trace) {
    add("--indices-per-thread", facts.indices_per_thread);
  } else {
    add("--pattern", facts.pattern);
  }
  if (facts.pattern == "zipf") add("--skew", facts.skew);
  add("--reads-per-thread", facts.reads_per_thread);
  add("--threads", launch.shape.threads());
  add("--block", launch.shape.block);
  if (const auto bits = 4 * std::lround(facts.loaded_bits / 4)) add("--stream-bits", bits);
  if (facts.own_shared_bytes != 0) add("--shared-budget", facts.own_shared_bytes);
  if (facts.dependent) words.emplace_back("--dependent");
  return words;
}

template <class Visit>
void for_each_launch(Visit visit) {
  for (const KernelLaunch& launch : real::fitted_launches()) {
    visit(model_of(kFittedSet, launch), launch);
  }
  for (const KernelLaunch& launch : real::held_out_launches()) {
    visit(model_of(kHeldOutSet, launch), launch);
  }
}

std::vector<Group> kernel_groups(const Sweep& sweep) {
  std::vector<Group> groups;
  std::string last_kernel;
  for_each_launch([&](const CaseId& model, const KernelLaunch& launch) {
    if (sweep.quick && launch.kernel == last_kernel) return;
    last_kernel = launch.kernel;
    groups.push_back({cases_on(all_paths(), model), [open = launch.open](const Gpu& /*gpu*/) {
                        return real::trials_of(open());
                      }});
  });
  return groups;
}

}  // namespace

real::KernelLaunches real::fitted_launches() {
  KernelLaunches launches;
  add_fitted_by_lane(launches);
  add_fitted_by_warp(launches);
  return launches;
}

TrialFactory real::trials_of(Workload workload) {
  return [shared = std::make_shared<const Workload>(std::move(workload))](const CaseId& id) {
    const auto output = std::make_shared<DeviceBuffer<std::uint32_t>>(shared->expected.bytes /
                                                                      sizeof(std::uint32_t));
    Trial trial = shared->bind(id, shared->table, output->data());
    trial.check = periodic_check(output, shared->expected);
    trial.resources.push_back(shared);
    if (trial.counting) trial.counting->by_default = false;
    return trial;
  };
}

Suite kernels_suite() {
  Suite suite{kKernelsSuite, {}, kernel_groups};
  suite.info.title = "Real kernels";
  suite.info.description = "Ordinary kernels with one table each, in several sizes and shapes.";
  return suite;
}

std::vector<DeclaredLaunch> declared_launches() {
  std::vector<DeclaredLaunch> declared;
  for_each_launch([&declared](const CaseId& model, const KernelLaunch& launch) {
    declared.push_back({model.group(), arguments_of(launch)});
    if (launch.facts.trace) declared.back().trace = launch.facts.trace();
  });
  return declared;
}

}  // namespace readpath
