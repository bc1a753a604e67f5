#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include <readpath/analysis/summary.hpp>
#include <readpath/model/output_file.hpp>
#include <readpath/model/result_file.hpp>

#include "commands.hpp"
#include "files/run_saver.hpp"
#include "files/shareable.hpp"
#include "options/benchmark_flags.hpp"
#include "options/case_options.hpp"
#include "options/gpu_options.hpp"
#include "system/interrupt.hpp"
#include "system/process.hpp"
#include "terminal/profile_commands.hpp"
#include "terminal/progress.hpp"

namespace readpath::cli {
namespace {

constexpr double kQuickRepetitionNs = 0.5e6;

class RunCommand {
 public:
  RunCommand(const Program& program, std::vector<std::string> words)
      : program_(program), words_(std::move(words)) {}

  std::vector<Option> options() {
    std::vector<Option> options = {
        {"--out", "FILE", "Where to save the run (default: a new file in runs/)", &out_},
        gpu_.device_option(),
        gpu_.counters_option("Hardware counters; on reads them for all cases, or fails"),
        {"--profile", "", "Launch each case once in its NVTX range, for ncu or nsys", &profile_}};
    for (const auto& more : {cases_.options(program_.suites), flags_.options()}) {
      options.insert(options.end(), more.begin(), more.end());
    }
    return options;
  }

  int execute() {
    const MeasureOptions options = measure_options();
    const bool prints_json = flags_.prints_json();
    labels_ = flags_.labels();
    const std::vector<Group> groups = cases_.plan(program_);
    if (flags_.list_tests) {
      print_names(groups);
      return kExitDone;
    }
    if (!out_) out_ = flags_.out;
    if (out_ || !profile_) saver_.emplace(out_);

    const Interrupt interrupt;
    const Run run = signed_off(program_.measure(groups, options, observer()));
    progress_.clear();
    const auto print = [&] {
      if (out_ && is_standard_output(*out_)) return;
      fmt::print("{}", prints_json ? to_json(run)
                       : profile_  ? profile_commands(run, words_[0], options.device)
                                   : summary_text(run));
    };
    save_and(run, print);
    return exit_code(run, options);
  }

 private:
  MeasureOptions measure_options() const {
    MeasureOptions options = gpu_.measuring(MeasureOptions().counters);
    if (profile_ && options.counters == CounterMode::on) {
      throw InputError("--profile leaves the counters to the profiler; drop --counters on");
    }
    options.profile = profile_;
    if (cases_.quick()) options.repetition_ns = kQuickRepetitionNs;
    flags_.apply_to(options);
    return options;
  }

  Observer observer() {
    const auto group_done = [this](const Run& run, std::size_t total_cases) {
      progress_.update(run.cases.size(), total_cases, run.cases.back().id.suite);
      try {
        if (saver_ && saver_->is_due()) saver_->checkpoint(signed_off(run));
      } catch (const InputError& error) {
        if (!std::exchange(checkpoint_failed_, true)) progress_.note(error.what());
      }
    };
    return {[this](const std::string& text) { progress_.note(text); }, group_done,
            [] { return Interrupt::signal() != 0; }};
  }

  Run signed_off(Run run) const {
    run.context.command = shareable_command(words_);
    run.context.probes = program_.probes;
    run.context.labels = labels_;
    run.context.suites = described_suites(program_.suites, run);
    make_shareable(run);
    return run;
  }

  // Saving comes first, as a closed pipe kills the printing; a failure to save still prints.
  void save_and(const Run& run, const std::function<void()>& print) {
    std::optional<std::filesystem::path> file;
    try {
      if (saver_ && !run.cases.empty()) file = saver_->save(run);
    } catch (const InputError&) {
      print();
      throw;
    }
    if (!run.cases.empty()) print();
    std::fflush(stdout);
    if (!run.context.complete) {
      progress_.note(fmt::format("stopped early, after {} cases", run.cases.size()));
    }
    if (file) progress_.note("saved " + file->string());
  }

  static int exit_code(const Run& run, const MeasureOptions& options) {
    if (!run.context.complete && Interrupt::signal() != 0) {
      return kExitAfterSignal + Interrupt::signal();
    }
    const auto failed = [](const CaseResult& result) { return result.status == Status::failed; };
    if (std::any_of(run.cases.begin(), run.cases.end(), failed)) return kExitFinding;
    require_counters(run, options);
    return kExitDone;
  }

  const Program& program_;
  std::vector<std::string> words_;

  CaseOptions cases_;
  BenchmarkFlags flags_;
  std::optional<std::string> out_;
  GpuOptions gpu_;
  bool profile_ = false;

  std::map<std::string, std::string> labels_;
  std::optional<RunSaver> saver_;
  Progress progress_;
  bool checkpoint_failed_ = false;
};

}  // namespace

Command run_command(const Program& program, std::vector<std::string> words) {
  const auto command = std::make_shared<RunCommand>(program, std::move(words));
  return {"run", "Measure on a GPU", command->options(), [command] { return command->execute(); }};
}

}  // namespace readpath::cli
