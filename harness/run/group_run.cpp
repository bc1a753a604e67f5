#include "group_run.hpp"

#include <algorithm>
#include <future>
#include <new>

#include <readpath/capacity_error.hpp>
#include <readpath/cuda/check.hpp>
#include <readpath/harness/range_name.hpp>

#include "calibration.hpp"
#include "counters/metrics.hpp"
#include "repetitions.hpp"
#include "trust.hpp"

namespace readpath {
namespace {

constexpr int kMostAttempts = 3;

Failure failure_in(const std::exception& error) {
  const auto* cuda = dynamic_cast<const CudaError*>(&error);
  if (cuda == nullptr) return Failure::other;
  return cuda->code() == cudaErrorMemoryAllocation ? Failure::out_of_memory : Failure::cuda_error;
}

struct Entry : MeasuredCase {
  Trial trial;
  Length length;
  std::vector<double> clocks;  // one for each sample
  std::size_t exposed = 0;

  bool is_ok() const { return result.status == Status::ok; }
  bool was_exposed() const { return is_exposed(exposed, clocks.size()); }
  bool needs_timing() const { return is_ok() && (!result.verified || may_pass(result.flags)); }

  // A case that is not ok keeps no figure.
  void give_up(Failure failure, const std::string& reason) {
    const Status status = failure == Failure::none ? Status::unsupported : Status::failed;
    result = {.id = result.id, .status = status, .reason = reason, .failure = failure};
    rows.clear();
  }
};

class GroupRun {
 public:
  GroupRun(const Gpu& gpu, double& loaded_clock_mhz, Instrument& instrument,
           const MeasureOptions& options, const Observer& observer)
      : gpu_(gpu),
        loaded_clock_mhz_(loaded_clock_mhz),
        instrument_(instrument),
        options_(options),
        observer_(observer) {}

  GroupOutcome run(const Group& group) {
    set_up(group);
    const auto is_host_paced = [](const Entry& entry) { return entry.trial.operations > 1; };
    if (!halted_ && instrument_.slows_host() &&
        std::any_of(entries_.begin(), entries_.end(), is_host_paced)) {
      return {.postponed = true};
    }
    for (int attempt = 0; attempt < kMostAttempts; ++attempt) time_doubtful_cases();
    for (Entry& entry : entries_) guard(entry, [&] { run_control(entry); });
    read_counters();
    for (Entry& entry : entries_) guard(entry, [&] { annotate(entry); });

    GroupOutcome outcome{.cut_short = halted_};
    for (Entry& entry : entries_) {
      if (!halted_ || !entry.is_ok()) outcome.cases.push_back({entry.result, entry.rows});
    }
    return outcome;
  }

 private:
  // An error ends only its own case, unless it takes the context with it.
  template <class Step>
  void guard(Entry& entry, Step step) {
    halted_ = halted_ || (observer_.should_stop && observer_.should_stop());
    if (halted_ || !entry.is_ok()) return;
    try {
      step();
    } catch (const CapacityError& error) {
      entry.give_up(Failure::none, error.what());
    } catch (const std::bad_alloc&) {
      entry.give_up(Failure::out_of_memory, "out of host memory");
    } catch (const std::exception& error) {
      entry.give_up(failure_in(error), error.what());
      halted_ = !instrument_.is_usable();
    }
  }

  void set_up(const Group& group) {
    entries_.resize(group.cases.size());
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      Entry& entry = entries_[i];
      entry.result.id = group.cases[i];
      guard(entry, [&] {
        if (!factory_) factory_ = group.open(gpu_);
        entry.trial = factory_(entry.result.id);
        entry.length = calibrate(entry.trial, instrument_, options_.repetition_ns);
        if (options_.profile) entry.length.iterations = 1;
      });
    }
  }

  void time_doubtful_cases() {
    std::vector<Entry*> pending;
    std::vector<Repeated> repeated;
    for (Entry& entry : entries_) {
      if (!entry.needs_timing()) continue;
      pending.push_back(&entry);
      repeated.push_back(repeated_for(entry));
    }
    if (pending.empty() || halted_) return;

    auto rows = repeat(repeated, options_.profile ? 1 : options_.repetitions, options_.interleave);
    std::optional<bool> other_work;  // a busy host exposes samples too, so the GPU is asked
    for (std::size_t i = 0; i < pending.size(); ++i) {
      Entry& entry = *pending[i];
      entry.rows = std::move(rows[i]);
      guard(entry, [&] {
        if (!other_work && entry.was_exposed()) other_work = instrument_.sees_other_work();
        follow_clock(entry);
        conclude(entry, other_work.value_or(false));
      });
      if (!entry.is_ok()) entry.rows.clear();
    }
  }

  // A GPU can settle at a lower clock long after its warm-up. That is no fault of a case.
  void follow_clock(const Entry& entry) {
    if (options_.profile || instrument_.is_profiled()) return;
    if (!is_throttled(median_of(entry.clocks), loaded_clock_mhz_)) return;
    loaded_clock_mhz_ = instrument_.clock_under_load(0);
  }

  Repeated repeated_for(Entry& entry) {
    entry.clocks.clear();
    entry.exposed = 0;
    const auto before_repetition = [this, &entry] {
      guard(entry, [&] {
        // Another case has had the caches since. Long kernels do not notice.
        if (!entry.trial.cold && !entry.trial.set_rounds) instrument_.time(entry.trial, "");
        entry.trial.check.poison();
      });
    };
    const auto iterate = [this, &entry, range = range_name(entry.result.id)] {
      Reading reading;
      guard(entry, [&] {
        const Sample sample = instrument_.time(entry.trial, range);
        entry.clocks.push_back(sample.clock_mhz);
        entry.exposed += sample.exposed ? 1 : 0;
        reading.ns = sample.ns;
        if (entry.trial.cycles) reading.cycles = entry.trial.cycles();
      });
      return reading;
    };
    return {entry.result.id.name(), entry.length.iterations, before_repetition, iterate};
  }

  void conclude(Entry& entry, bool other_work) const {
    if (const auto difference = entry.trial.check.mismatch()) {
      entry.give_up(Failure::wrong_output, *difference);
      return;
    }
    std::vector<double> times;
    std::vector<double> cycles;
    for (const BenchmarkRow& row : entry.rows) {
      times.push_back(row.real_time);
      if (row.cycles) cycles.push_back(*row.cycles);
    }
    CaseResult& result = entry.result;
    const Estimate time = estimate_median(times);
    const Estimate clock = estimate_median(entry.clocks);
    result.verified = true;
    result.time_ns = time;
    if (!cycles.empty()) result.cycles = estimate_median(cycles);
    result.kernel = entry.trial.launch.kernel;
    result.waits_for_host = entry.trial.operations > 1;
    result.details = entry.trial.details;
    result.details["clock_mhz"] = clock.median;
    result.flags = flags_for({.figure = result.cycles.value_or(time),
                              .clock_mhz = clock,
                              .loaded_clock_mhz = loaded_clock_mhz_,
                              .samples = times.size(),
                              .host_paced = entry.trial.operations > 1,
                              .other_work = other_work && entry.was_exposed(),
                              .profiled = options_.profile || instrument_.is_profiled()});
  }

  void run_control(Entry& entry) {
    const Trial* control = entry.trial.control.get();
    if (control == nullptr || options_.profile) return;
    control->set_rounds(entry.length.rounds);
    std::vector<double> cycles(3);
    for (double& sample : cycles) {
      instrument_.time(*control, "");
      sample = control->cycles();
    }
    entry.result.details["control_cycles"] = median_of(cycles);
  }

  bool is_counted(const Trial& trial) const {
    if (!trial.counting || options_.profile || options_.counters == CounterMode::off) return false;
    if (trial.operations > 1 || metrics_for(trial.counting->path).empty()) return false;
    return options_.counters != CounterMode::automatic || trial.counting->by_default;
  }

  void read_counters() {
    std::vector<std::pair<Entry*, std::uint32_t>> counted;  // with its rounds
    std::vector<const Trial*> trials;
    for (Entry& entry : entries_) {
      guard(entry, [&] {
        const Trial& trial = entry.trial;
        if (!is_counted(trial)) return;
        const std::uint32_t rounds = std::max(entry.length.rounds, trial.counting->min_rounds);
        if (trial.set_rounds) trial.set_rounds(rounds);
        counted.emplace_back(&entry, rounds);
        trials.push_back(&trial);
      });
    }
    // Counted once, when the first case asks. An error is then that of every counted case.
    const std::shared_future<std::vector<Figures>> counters =
        std::async(std::launch::deferred, [&] { return instrument_.count(trials); });
    for (std::size_t i = 0; i < counted.size(); ++i) {
      Entry& entry = *counted[i].first;
      guard(entry, [&] {
        if (counters.get().empty()) return;
        apply_counters(counters.get()[i], *entry.trial.counting, counted[i].second, entry.result);
      });
    }
  }

  static void annotate(Entry& entry) {
    const Trial& trial = entry.trial;
    if (trial.counting && trial.counting->reads) {
      entry.result.details["reads"] = *trial.counting->reads * entry.length.rounds;
    }
    // A loop that reads its own clock claims to time nothing but its reads.
    if (trial.cycles && trial.launch.kernel && trial.launch.kernel->local_bytes > 0) {
      entry.result.flags.emplace_back(flag::kLocalMemory);
    }
    if (trial.annotate) trial.annotate(entry.result);
  }

  const Gpu& gpu_;
  double& loaded_clock_mhz_;
  Instrument& instrument_;
  const MeasureOptions& options_;
  const Observer& observer_;
  TrialFactory factory_;  // outlives the trials, which may use its data
  std::vector<Entry> entries_;
  bool halted_ = false;
};

}  // namespace

GroupOutcome run_group(const Group& group, const Gpu& gpu, double& loaded_clock_mhz,
                       Instrument& instrument, const MeasureOptions& options,
                       const Observer& observer) {
  return GroupRun(gpu, loaded_clock_mhz, instrument, options, observer).run(group);
}

}  // namespace readpath
