#include "launch_trial.hpp"

#include <readpath/analysis/ranking.hpp>

#include "output_check.hpp"

namespace readpath::programs {
namespace {

// Where timing all variants in full would take longer than this, one that has plainly lost on its
// first run gets a single repetition.
constexpr double kLongestTimingNs = 2e9;
constexpr double kLongLaunchNs = 1e6;  // whose time one launch tells well
// A launch that takes so much longer in the program than in its replay may find the caches cold.
constexpr double kColdRatio = 1.1;
constexpr double kColdSlackNs = 1000;

Run case_of(const Run& run, std::size_t index) {
  Run one{run.context, {}, {run.cases.at(index)}};
  for (const BenchmarkRow& row : run.benchmarks) {
    if (row.family_index == static_cast<std::int64_t>(index)) {
      one.benchmarks.emplace_back(row).family_index = 0;
    }
  }
  return one;
}

}  // namespace

void append_run(Run& run, const Run& more) {
  if (run.cases.empty() && !more.cases.empty() && !more.context.gpu.name.empty()) {
    run.context = more.context;
  }
  for (const BenchmarkRow& row : more.benchmarks) {
    run.benchmarks.emplace_back(row).family_index += std::ssize(run.cases);
  }
  run.cases.insert(run.cases.end(), more.cases.begin(), more.cases.end());
}

LaunchTrial::LaunchTrial(const Subject& subject, Replayer& replayer, MeasureOptions options)
    : subject_(subject), replayer_(replayer), options_(options), baseline_(replayer.baseline()) {}

void LaunchTrial::enter(std::vector<Entrant> entrants) {
  const std::size_t first = entrants_.size();
  std::ranges::move(entrants, std::back_inserter(entrants_));
  Some some;
  for (std::size_t i = first; i < entrants_.size(); ++i) some.push_back(&entrants_[i]);
  check(some);
  time(some);
  if (first == 0) choose_caches(some);
}

void LaunchTrial::until_answered(Some& some,
                                 const std::function<void(const std::vector<Form>&)>& request) {
  while (true) {
    std::erase_if(some, [](const Entrant* one) { return !one->variant.standing.runs(); });
    if (some.empty()) return;
    std::vector<Form> forms;
    for (const Entrant* one : some) forms.push_back(one->form);
    try {
      return request(forms);
    } catch (const ReplayFault& fault) {
      const auto blamed = std::ranges::find(forms, fault.step, &Form::name);
      if (blamed == forms.end() || blamed->code == Form::as_written || fault.out_of_memory) throw;
      Entrant& culprit = *some[blamed - forms.begin()];
      culprit = {culprit.form, culprit.variant.given_up({Standing::failed, 0, fault.what()})};
    }
  }
}

void LaunchTrial::check(Some& some) {
  until_answered(some, [&](const std::vector<Form>& forms) {
    const std::vector<Checked> all = replayer_.check(forms);
    for (std::size_t i = 0; i < some.size(); ++i) {
      const Checked& checked = all.at(i);
      Standing& standing = some[i]->variant.standing;
      some[i]->first_ns = checked.ns;
      standing = standing_of(checked, baseline_);
      if (!checked.refusal.empty()) continue;
      if (forms[i].code != Form::rewritten) {
        // The program's compiler may round otherwise, and a rare race may show only now.
        const bool own = forms[i].code == Form::machine_code;
        if (standing.has_failed()) standing = {own ? Standing::unchecked : Standing::output_varies};
      } else if (!some[i]->variant.cure.empty() && standing.has_failed()) {
        standing = {Standing::unsupported, 0, "it changes the output, as inlining may by rounding"};
      } else if (static_cast<std::uint64_t>(checked.most_threads) <
                 subject_.captured.habits.most_threads) {
        standing = {Standing::unsupported, 0,
                    "the program's largest blocks would need more registers than they can have"};
      }
    }
  });
}

void LaunchTrial::time(Some some) {
  double round_ns = 0;
  for (const Entrant* one : some) round_ns += one->first_ns;
  const bool in_haste = 2 * options_.repetitions * round_ns > kLongestTimingNs;
  const auto lost = std::stable_partition(some.begin(), some.end(), [&](const Entrant* one) {
    return !in_haste || one->form.code != Form::rewritten ||
           one->first_ns < std::max(baseline_.ns / (1 + kTieMargin), kLongLaunchNs);
  });
  time({some.begin(), lost}, options_.repetitions);
  time({lost, some.end()}, 1);
}

void LaunchTrial::time(Some some, int repetitions) {
  Timing timing{options_, cold_};
  timing.options.repetitions = repetitions;
  if (!entrants_[0].run.cases.empty()) timing.options.warm_up_ns /= 5;
  until_answered(some, [&](const std::vector<Form>& forms) {
    const Run run = replayer_.time(forms, timing);
    for (std::size_t i = 0; i < some.size(); ++i) {
      VariantRecord& variant = some[i]->variant;
      some[i]->run = case_of(run, i);
      CaseResult& result = some[i]->run.cases[0];
      result.verified &= variant.standing.kind == Standing::ok;
      variant.time_ns = result.time_ns.value_or(Estimate{});
      variant.flags = result.flags;
      if (result.status == Status::ok) continue;
      const bool failed = result.status == Status::failed;
      variant.standing = {failed ? Standing::failed : Standing::unsupported, 0, result.reason};
    }
  });
}

// Keeps the times, warm or cold, under which the original is nearer to its time in the program.
void LaunchTrial::choose_caches(const Some& some) {
  const capture::Launch& launch = subject_.launch;
  const double program_ns = launch.mean_ns();
  const auto miss = [&] { return std::abs(program_ns - entrants_[0].variant.time_ns.median); };
  if (program_ns <= kColdRatio * entrants_[0].variant.time_ns.median + kColdSlackNs) return;
  const Entrant warm = entrants_[0];
  const double warm_miss = miss();
  cold_ = true;
  time({some[0]});
  cold_ = miss() < warm_miss &&
          entrants_[0].variant.time_ns.median > warm.variant.time_ns.median * (1 + kTieMargin);
  entrants_[0] = warm;
  if (cold_) time(some);
}

}  // namespace readpath::programs
