// A GPU that answers from a script. It runs in the real Worker, so it can really crash and hang.
#pragma once

#include <csignal>
#include <fstream>

#include <unistd.h>

#include "programs/replay/replayer.hpp"

namespace readpath::programs {

/// A form is named as "original", "shared:T" or "global:T+U", and may follow its kernel, or its
/// kernel and launch: "k/shared:T", "k#3/shared:T".
struct Script {
  std::map<std::string, double> micros;       // one that is not here takes the original's time
  std::map<std::string, double> cold_micros;  // or its warm one
  std::set<std::string> crashes, crashes_when_timed, hangs, differs, few_threads;
  std::map<std::string, std::int64_t> last_offset;  // of a table that is read; by default 1020
  std::set<std::string> written;                    // pointer tables
  std::set<std::string> unfaithful, varying, out_of_memory, survey_crashes;  // kernels
  std::int64_t local_bytes = 0;                                              // of every form
  std::filesystem::path log;  // gets a line for each survey and each timed form
};

class FakeReplayer : public Replayer {
 public:
  FakeReplayer(const Script& script, Subject subject, BeginStep begin_step)
      : script_(script), subject_(std::move(subject)), begin_step_(std::move(begin_step)) {}

  Survey survey() override {
    log("survey");
    if (script_.out_of_memory.contains(subject_.captured.name)) throw std::bad_alloc();
    begin_step_(kSurveyStep, 60);
    if (script_.survey_crashes.contains(subject_.captured.name)) std::raise(SIGKILL);
    Survey found;
    for (const ptx::Probe& probe : probes_of(subject_.module, subject_.kernel)) {
      const std::string& table = subject_.kernel.tables[probe.table].name;
      const auto last = lookup(script_.last_offset, table).value_or(1020);
      found.reads.push_back({probe, 1'000'000, {0, last}, 0, {{0, ~0U}}});
      for (int lane = 0; lane < kWarpSize; ++lane)
        found.reads.back().samples[0].offsets[lane] = 4 * lane;
      if (script_.written.contains(table)) found.written.insert(probe.table);
    }
    return found;
  }

  Baseline baseline() override {
    Baseline found{1000, none(), false, script_.unfaithful.contains(subject_.captured.name),
                   200 << 10};
    if (script_.varying.contains(subject_.captured.name)) found.spread[0].bytes = 12;
    return found;
  }

  std::vector<Checked> check(const std::vector<Form>& forms) override {
    std::vector<Checked> all;
    for (const Form& form : forms) {
      const bool hangs = script_.hangs.contains(key_of(form));
      begin_step_(form.name, hangs ? 0.05 : 60);
      if (hangs) sleep(60);
      if (script_.crashes.contains(key_of(form))) std::raise(SIGKILL);
      all.push_back({.ns = 1000,
                     .differences = baseline().spread,
                     .most_threads = script_.few_threads.contains(key_of(form)) ? 128 : 1024});
      if (script_.differs.contains(key_of(form))) all.back().differences.back().bytes = 3;
    }
    return all;
  }

  Run time(const std::vector<Form>& forms, const Timing& timing) override {
    Run run = machine();
    for (const Form& form : forms) {
      begin_step_(form.name, 60);
      if (script_.crashes_when_timed.contains(key_of(form))) std::raise(SIGKILL);
      log(key_of(form));
      const auto find = [&](const std::string& key) {
        const auto cold = timing.cold ? lookup(script_.cold_micros, key) : std::nullopt;
        return cold ? cold : lookup(script_.micros, key);
      };
      const double ns = 1000 * find(key_of(form)).value_or(find("original").value_or(100));
      run.cases.push_back({.id = parse_case_name(form.name),
                           .verified = true,
                           .time_ns = Estimate{ns, 0.998 * ns, 1.002 * ns}});
      run.cases.back().kernel = KernelInfo{.local_bytes = script_.local_bytes};
    }
    return run;
  }

  static Run machine() { return {{.complete = true, .gpu = {"Fake GPU"}}}; }

 private:
  static std::string key_of(const Form& form) {
    const CaseId id = parse_case_name(form.name);
    return form.code == Form::rewritten ? id.path + ':' + id.text("via") : "original";
  }

  template <class Value>
  std::optional<Value> lookup(const std::map<std::string, Value>& values,
                              const std::string& key) const {
    const std::string& kernel = subject_.captured.name;
    const std::string launch = kernel + '#' + std::to_string(subject_.launch.number);
    for (const std::string& lead : {launch + '/', kernel + '/', std::string()}) {
      if (values.contains(lead + key)) return values.at(lead + key);
    }
    return std::nullopt;
  }

  Differences none() const { return Differences(subject_.memory.blocks.size() + 1); }
  void log(const std::string& line) const {
    std::ofstream(script_.log, std::ios::app) << line << '\n';
  }

  const Script& script_;
  Subject subject_;
  BeginStep begin_step_;
};

inline Bench fake_bench(const Script& script) {
  return {FakeReplayer::machine, [&script](const Subject& subject, const std::filesystem::path&,
                                           const BeginStep& begin_step) {
            return std::make_unique<FakeReplayer>(script, subject, begin_step);
          }};
}

}  // namespace readpath::programs
