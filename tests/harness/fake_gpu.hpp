// An instrument and trials that stand in for a GPU.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <readpath/harness/measure.hpp>

#include "harness/run/runner.hpp"

namespace readpath {

class FakeGpu : public Instrument {
 public:
  Sample time(const Trial& trial, const std::string& range) override {
    ns = 1000;
    trial.launch.enqueue(nullptr);
    if (!range.empty()) ranges.push_back(range);
    return {ns, clock_mhz(), exposed()};
  }
  double clock_under_load(double /*ns*/) override { return loaded_clock_mhz; }
  bool sees_other_work() override { return other_work(); }
  std::vector<Figures> count(const std::vector<const Trial*>& trials) override {
    on_count(trials.size());
    return counters ? std::vector(trials.size(), *counters) : std::vector<Figures>();
  }
  bool slows_host() const override { return counters.has_value(); }
  void end_counters() override { counters.reset(); }
  bool is_usable() override { return usable; }
  bool is_profiled() const override { return profiled; }

  /// A group of one case for each entry: a path, and how to change a trial that passes.
  Group group(const std::string& pattern,
              const std::map<std::string, std::function<void(Trial&)>>& changes) {
    Group made;
    for (const auto& change : changes) made.cases.push_back({"fake", change.first, pattern, {}});
    made.open = [this, changes](const Gpu& /*gpu*/) -> TrialFactory {
      return [this, changes](const CaseId& id) {
        Trial trial;
        trial.launch.enqueue = [this](CUstream_st* /*stream*/) { ns = 1e6; };
        trial.check = {[] {}, [] { return std::nullopt; }};
        if (const auto& change = changes.at(id.path)) change(trial);
        return trial;
      };
    };
    return made;
  }

  Run run(const std::vector<Group>& groups, const MeasureOptions& options = {},
          const Observer& observer = {}) {
    Run result;
    result.context.gpu = {.name = "Fake GPU", .sms = 1, .clock_mhz = 1000};
    result.context.host = {.date = "2030-01-02T03:04:05+00:00", .host_name = "node.7"};
    run_groups(groups, result.context.gpu, *this, options, observer, result);
    return result;
  }

  double ns = 0;  // a launch sets this
  std::function<double()> clock_mhz = [] { return 1000; };
  double loaded_clock_mhz = 1000;
  std::function<bool()> exposed = [] { return false; };
  std::function<bool()> other_work = [] { return false; };
  std::optional<Figures> counters;
  std::function<void(std::size_t trials)> on_count = [](std::size_t /*trials*/) {};
  bool usable = true;
  bool profiled = false;
  std::vector<std::string> ranges;  // one for each timed launch
};

}  // namespace readpath
