#include "programs/replay/experiment.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include <fmt/format.h>

#include <readpath/analysis/ranking.hpp>
#include <readpath/analysis/wording.hpp>
#include <readpath/capacity_error.hpp>
#include <readpath/cuda/device.hpp>
#include <readpath/model/case_keys.hpp>

#include "harness/gpu/device.hpp"
#include "programs/capture/format/checksum.hpp"
#include "programs/capture/format/folder.hpp"
#include "programs/patch/edit.hpp"
#include "programs/plan/output_check.hpp"
#include "programs/plan/reads.hpp"
#include "replay.hpp"

namespace readpath::cli {
namespace {

using tryout::Standing;
using tryout::Variant;

constexpr const char* kSurveyStep = "survey";
constexpr double kSecondsToPrepare = 300;
constexpr double kLeastSecondsToRun = 5;
constexpr double kMostSlowdown = 100;  // of a variant that has not hung
constexpr double kMostSurveySlowdown = 2000;
// Where timing all variants in full would take longer than this, one that has plainly lost on its
// first launch gets a single repetition.
constexpr double kLongestTimingNs = 2e9;
constexpr double kLongLaunchNs = 1e6;  // whose time one launch tells well

// One form of the kernel, on its way to a time.
struct Entrant {
  std::string step;
  CaseId id;
  Variant variant;
  std::unique_ptr<captured::LoadedKernel> loaded;
  const captured::LoadedKernel* kernel = nullptr;
  double first_ns = 0;

  bool runs() const {
    return variant.status == Standing::ok || variant.status == Standing::unchecked;
  }
  void give_up(Standing status, const std::string& reason) {
    variant = {variant.moves, status, reason};
  }
};

class KernelExperiment {
 public:
  KernelExperiment(const Experiment& experiment, const BeginStep& begin_step)
      : experiment_(experiment),
        begin_step_(begin_step),
        subject_{experiment.folder, experiment.captured, experiment.code.module,
                 *experiment.code.find(experiment.captured.name)} {}

  tryout::Tried run() {
    const capture::Kernel& captured = subject_.captured;
    const double mean_ns = captured.time_ns / std::max(static_cast<double>(captured.launches), 1.0);
    // The launch may be the longest of many.
    const double total_ns = std::min(captured.time_ns, kMostSlowdown * mean_ns);
    begin_step_("", kSecondsToPrepare);
    replay_.emplace(subject_, experiment_.options.device);
    begin_step_("", mean_ns > 0 ? kLeastSecondsToRun + 3e-9 * total_ns : 60);
    original_ns_ = replay_->run_original();
    survey();
    const std::vector<Variant> singles =
        single_moves(subject_.module, subject_.kernel, facts_, experiment_.wishes, report_.tables);
    if (singles.empty()) {
      report_.reason = tryout::why_nothing_moves(report_.tables);
      return {report_};
    }
    settle_check();
    entrants_.push_back({"",
                         case_of({}),
                         {{}, check_.standing(), check_.reason()},
                         nullptr,
                         &replay_->original(),
                         original_ns_});
    enter_machine_code();
    enter(singles);
    enter(joint_moves(subject_.module, subject_.kernel, facts_, variants()));
    conclude(mean_ns);
    return {report_, run_};
  }

 private:
  double seconds_for(double slowdown) const {
    return kLeastSecondsToRun + 1e-9 * slowdown * original_ns_;
  }

  void survey() {
    std::vector<ptx::ProbeReads> seen;
    if (const auto fault = experiment_.faults.find(kSurveyStep);
        fault != experiment_.faults.end()) {
      report_.warnings.push_back("Its reads could not be surveyed: " + fault->second);
    } else {
      begin_step_(kSurveyStep, 60 + seconds_for(kMostSurveySlowdown));
      seen = replay_->survey();
    }
    begin_step_("", kSecondsToPrepare);
    std::map<std::size_t, std::uint64_t> pointers;
    for (std::size_t i = 0; i < subject_.kernel.tables.size(); ++i) {
      const ptx::Table& table = subject_.kernel.tables[i];
      if (table.space == ptx::Space::pointer) pointers[i] = subject_.pointer_of(table);
    }
    report_.tables = tryout::describe_tables(subject_.module, subject_.kernel, seen, pointers);
    facts_.dynamic_shared_bytes = subject_.captured.snapshot.shared_bytes;
    facts_.shared_limit = static_cast<std::int64_t>(device_limits().shared_bytes);
    for (std::size_t i = 0; i < report_.tables.size(); ++i) {
      tryout::TableReport& table = report_.tables[i];
      if (table.in_bounds) facts_.in_bounds.insert(i);
      if (table.reads == 0) continue;
      if (experiment_.saves_traces && !table.streamed) save_trace(i, seen);
      if (!pointers.contains(i)) continue;
      if (replay_->memory().is_written(pointers[i] + table.first, table.bytes)) {
        table.reason = "the launch also writes there";
      } else {
        facts_.extents[i] = {pointers[i], table.first, table.bytes};
      }
    }
  }

  void save_trace(std::size_t index, const std::vector<ptx::ProbeReads>& seen) {
    tryout::TableReport& table = report_.tables[index];
    const tryout::IndexTrace trace = trace_of(subject_.kernel, index, table, seen);
    if (trace.text.empty()) return;
    table.trace =
        experiment_.folder / fmt::format("{}.{}.trace", experiment_.name, table_name(index));
    table.trace_element_bytes = trace.element_bytes;
    capture::write_file(table.trace,
                        fmt::format("# readpath advise --element {} --entries {} --trace FILE\n{}",
                                    name_of(Element{static_cast<std::size_t>(trace.element_bytes)}),
                                    table.bytes / trace.element_bytes, trace.text));
  }

  void settle_check() {
    begin_step_("", 60 + seconds_for(kMostSlowdown));
    const captured::Repeatability found = replay_->settle_check();
    original_ns_ = replay_->run(replay_->original()).ns;  // the first launch also loaded it
    check_ = {found.spread, found.changes_nothing};
    if (found.matches_program) return;
    report_.warnings.emplace_back(
        "The replay writes other bytes than the program's launch did. Other work may have changed "
        "its memory at the time, or its output depends on more than was captured.");
  }

  std::string table_name(std::size_t index) const {
    const auto plain = [&](std::size_t i) { return tryout::plain_name(report_.tables[i].label); };
    for (std::size_t i = 0; i < index; ++i) {
      if (plain(i) == plain(index)) return fmt::format("{}_{}", plain(index), index);
    }
    return plain(index);
  }

  CaseId case_of(const std::vector<ptx::Move>& moves) const {
    CaseId id{kTrySuite,
              moves.empty() ? kOriginalPath : name_of(moves[0].path),
              "trace",
              {{"kernel", experiment_.name}}};
    std::vector<std::string> tables;
    tables.reserve(moves.size());
    for (const auto& [table, path] : moves) {
      tables.push_back(table_name(table) + (path == moves[0].path ? "" : "=" + name_of(path)));
    }
    constexpr std::size_t kLongestList = 400;  // a case's name has a limit
    std::string list = join(tables, "+");
    if (list.size() > kLongestList) {
      list = fmt::format("{}_tables_{:x}", moves.size(), capture::checksum(list));
    }
    return moves.empty() ? id : via(id, list);
  }

  void enter_machine_code() {
    Entrant entrant{kMachineCode, via(case_of({}), kMachineCode)};
    if (experiment_.faults.contains(kMachineCode)) return;
    begin_step_(kMachineCode, kSecondsToPrepare);
    entrant.loaded = replay_->load(
        {capture::read_file(capture::image_file(subject_.folder, subject_.captured.image))});
    entrant.kernel = entrant.loaded.get();
    begin_step_(kMachineCode, seconds_for(kMostSlowdown));
    const Standing status = check_.judge(replay_->run(*entrant.kernel).difference).first;
    if (status != Standing::ok)
      entrant.variant.status = Standing::unchecked;  // it may round otherwise
    entrants_.push_back(std::move(entrant));
  }

  // Compiles, checks and times them, with those that wait for a time.
  void enter(const std::vector<Variant>& variants) {
    const std::size_t first = entrants_.size();
    for (const Variant& variant : variants) {
      Entrant& entrant =
          entrants_.emplace_back(Entrant{key_of(variant), case_of(variant.moves), variant});
      if (experiment_.faults.contains(entrant.step)) {
        entrant.give_up(Standing::failed, experiment_.faults.at(entrant.step));
      }
    }
    compile(first);
    std::vector<Entrant*> waiting;
    double round_ns = 0;
    for (Entrant& entrant : entrants_) {
      if (!entrant.runs() || entrant.variant.time_ns.median > 0) continue;
      if (!entrant.variant.moves.empty()) check(entrant);
      if (entrant.runs()) waiting.push_back(&entrant);
      round_ns += entrant.first_ns;
    }
    const int repetitions = experiment_.options.repetitions;
    const bool in_haste = 2 * repetitions * round_ns > kLongestTimingNs;
    const auto lost =
        std::stable_partition(waiting.begin(), waiting.end(), [&](const Entrant* entrant) {
          return !in_haste || entrant->variant.moves.empty() ||
                 entrant->first_ns < std::max(original_ns_ / (1 + kTieMargin), kLongLaunchNs);
        });
    time({waiting.begin(), lost}, repetitions);
    time({lost, waiting.end()}, 1);
  }

  void compile(std::size_t first) {
    begin_step_("", kSecondsToPrepare);
    std::atomic<std::size_t> next = first;
    const auto work = [&] {
      for (std::size_t i = next++; i < entrants_.size(); i = next++) {
        Entrant& entrant = entrants_[i];
        if (!entrant.runs()) continue;
        try {
          entrant.loaded = replay_->load(experiment_.rewrite(subject_.module, subject_.kernel,
                                                             entrant.variant.moves, &facts_));
          entrant.kernel = entrant.loaded.get();
        } catch (const CapacityError& error) {
          entrant.give_up(Standing::unsupported, error.what());
        } catch (const std::runtime_error& error) {
          entrant.give_up(Standing::failed, error.what());
        }
      }
    };
    std::vector<std::future<void>> workers(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
    for (std::future<void>& worker : workers) worker.get();
  }

  // Any other fault may have taken the context with it, and so ends this process.
  void check(Entrant& entrant) {
    begin_step_(entrant.step, seconds_for(kMostSlowdown));
    try {
      const captured::Outcome outcome = replay_->run(*entrant.kernel);
      entrant.first_ns = outcome.ns;
      std::tie(entrant.variant.status, entrant.variant.reason) = check_.judge(outcome.difference);
      if (outcome.difference.sums > 0 && entrant.variant.status == Standing::ok) {
        report_.tolerance = check_.tolerance();
      }
      for (int again = 0; again < 4 && entrant.variant.status == Standing::failed; ++again) {
        if (replay_->run(*entrant.kernel).difference.bytes == outcome.difference.bytes) continue;
        entrant.variant.reason += ", and from run to run: the kernel may have a race";
        break;
      }
    } catch (const CapacityError& error) {
      entrant.give_up(Standing::unsupported, error.what());
    }
  }

  Trial trial_of(Entrant& entrant) {
    Trial trial = replay_->trial(*entrant.kernel);
    trial.before_launch = [this, &entrant, restore = trial.before_launch](cudaStream_t stream) {
      // Counters are set up, and their launches replayed, within this time too.
      begin_step_(entrant.step, 30 + seconds_for(kMostSlowdown));
      restore(stream);
    };
    trial.check = {[] {},
                   [this, &entrant]() -> std::optional<std::string> {
                     if (entrant.variant.moves.empty() || entrant.variant.status != Standing::ok)
                       return {};
                     check(entrant);
                     if (entrant.variant.status != Standing::failed) return {};
                     return entrant.variant.reason;
                   }};
    trial.counting =
        Counting{entrant.variant.moves.empty() ? present_path() : entrant.variant.moves[0].path};
    return trial;
  }

  Path present_path() const {
    const auto in_bank = [](const tryout::TableReport& table) {
      return table.reason.empty() &&
             (table.space == ptx::Space::constant || table.space == ptx::Space::argument);
    };
    return std::ranges::any_of(report_.tables, in_bank) ? Path::constant : Path::global;
  }

  void time(const std::vector<Entrant*>& entrants, int repetitions) {
    if (entrants.empty()) return;
    std::map<std::string, Entrant*> by_name;
    Group group;
    for (Entrant* entrant : entrants) {
      by_name[entrant->id.name()] = entrant;
      group.cases.push_back(entrant->id);
    }
    group.open = [&](const Gpu& /*gpu*/) {
      return [&](const CaseId& id) { return trial_of(*by_name.at(id.name())); };
    };
    MeasureOptions options = experiment_.options;
    options.repetitions = repetitions;
    if (!run_.cases.empty()) options.warm_up_ns /= 5;
    begin_step_("", kSecondsToPrepare);
    Run run = measure({group}, options);
    for (CaseResult& result : run.cases) {
      if (!run.context.complete && result.status == Status::failed)
        throw std::runtime_error(result.reason);
      Entrant& entrant = *by_name.at(result.id.name());
      result.verified &= entrant.variant.status == Standing::ok;
      if (result.status != Status::ok) {
        entrant.give_up(result.status == Status::failed ? Standing::failed : Standing::unsupported,
                        result.reason);
        continue;
      }
      entrant.variant.time_ns = result.time_ns.value();
      entrant.variant.flags = result.flags;
    }
    tryout::append_run(run_, run);
  }

  std::vector<Variant> variants() const {
    std::vector<Variant> all;
    for (const Entrant& entrant : entrants_) {
      if (entrant.step != kMachineCode) all.push_back(entrant.variant);
    }
    return all;
  }

  void conclude(double mean_launch_ns) {
    report_.variants = variants();
    for (const Entrant& entrant : entrants_) {
      if (entrant.step == kMachineCode) report_.machine_code_ns = entrant.variant.time_ns;
      const auto is_its = [&](const CaseResult& result) {
        return result.id.name() == entrant.id.name();
      };
      if (std::ranges::any_of(run_.cases, is_its)) continue;
      const bool failed = entrant.variant.status == Standing::failed;
      run_.cases.push_back({.id = entrant.id,
                            .status = failed ? Status::failed : Status::unsupported,
                            .reason = entrant.variant.reason,
                            .failure = failed ? Failure::other : Failure::none});
    }
    if (experiment_.faults.contains(kMachineCode)) {
      report_.warnings.push_back("The program's own machine code could not be timed: " +
                                 experiment_.faults.at(kMachineCode));
    }
    reach_verdict(report_, mean_launch_ns);
    if (report_.best <= 0) return;
    const tryout::MoveToMake move{subject_.module, subject_.kernel,
                                  facts_,          subject_.captured,
                                  report_.tables,  report_.variants[report_.best].moves};
    report_.edit = edit_text(edit_steps(move));
    report_.depends_on = dependencies_of(move, experiment_.code.kernels);
  }

  const Experiment& experiment_;
  const BeginStep& begin_step_;
  const captured::Subject subject_;
  std::optional<captured::Replay> replay_;
  double original_ns_ = 0;
  ptx::RunFacts facts_;
  tryout::OutputCheck check_;
  std::vector<Entrant> entrants_;
  tryout::KernelReport report_;
  Run run_;
};

}  // namespace

std::string usable_gpu(int device) {
  select_device(device);
  return describe_gpu().name;
}

tryout::Tried run_experiment(const Experiment& experiment, const BeginStep& begin_step) {
  return KernelExperiment(experiment, begin_step).run();
}

}  // namespace readpath::cli
