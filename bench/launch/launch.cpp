#include "launch.hpp"

#include <readpath/model/case_keys.hpp>
#include <readpath/model/errors.hpp>

#include "common/listed_paths.hpp"
#include "read/read.hpp"

namespace readpath {
namespace {

constexpr std::int64_t kMostLaunchReads = std::int64_t{1} << 30;  // or a watchdog could end it

Group launch_group(const Access& access, const Params& shape) {
  CaseId model{"launch", "", name_of(access.pattern), params_of(access)};
  model.params.insert(model.params.end(), shape.begin(), shape.end());
  std::vector<CaseId> cases;
  for (const CaseId& id : cases_on(listed_paths(access.bytes()), model)) {
    const Path path = parse_path(id.path);
    cases.push_back(id);
    cases.push_back(via(id, kOnlyReads));
    // Without reads, the other paths launch just as global does.
    if (is_staged(path) || path == Path::param || path == Path::global) {
      cases.push_back(via(id, kNoReads));
    }
  }
  return {cases, [=](const Gpu& gpu) { return open_launch(access, model, gpu); }};
}

std::vector<Params> launch_shapes(const Sweep& sweep) {
  std::vector<Params> shapes;
  for (const std::int64_t threads : sweep.integers(key::kThreads.name, {}, 1, 1 << 26)) {
    for (const std::int64_t reads : sweep.integers(key::kReads.name, {16}, 1, 1 << 16)) {
      if (threads * reads > kMostLaunchReads) {
        throw InputError("--threads times --reads is at most " + std::to_string(kMostLaunchReads));
      }
      for (const std::int64_t dependent : sweep.integers(key::kDependent.name, {0}, 0, 1)) {
        for (const std::int64_t budget : sweep.integers(key::kSharedBudget.name, {0}, 0, 1 << 20)) {
          Params& shape = shapes.emplace_back(Params{key::kThreads(threads), key::kReads(reads)});
          if (dependent != 0) shape.push_back(key::kDependent(1));
          if (budget != 0) shape.push_back(key::kSharedBudget(budget));
        }
      }
    }
  }
  return shapes;
}

// There is no typical launch, so this suite has cases only for a given number of threads.
std::vector<Group> launch_groups(const Sweep& sweep) {
  std::vector<Group> groups;
  for (const Params& shape : launch_shapes(sweep)) {
    for (const Access& access : pattern_sweep(sweep)) {
      if (access.pattern != Pattern::fixed) groups.push_back(launch_group(access, shape));
    }
  }
  return groups;
}

}  // namespace

Suite launch_suite() {
  Suite suite{"launch", read_suite().axes, launch_groups};
  suite.axes.insert(suite.axes.end(), {key::kThreads.name, key::kReads.name, key::kDependent.name,
                                       key::kSharedBudget.name});
  suite.info.title = "Whole launches";
  suite.info.description =
      "The time of a launch of a given shape, staging included. Vias no_reads and only_reads "
      "are controls, and are not ranked.";
  suite.info.controls = {kNoReads, kOnlyReads};
  return suite;
}

}  // namespace readpath
