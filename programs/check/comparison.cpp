#include "comparison.hpp"

#include <algorithm>

#include "outputs.hpp"
#include "times.hpp"

namespace readpath::programs {
namespace {

constexpr double kPlainlySlower = 3;  // than which no noise is

void find_failures(const Witness& before, const Witness& after, CheckRecord& checked) {
  const std::uint64_t usual =
      std::max(before.runs.front().failed.count, before.runs.back().failed.count);
  for (const Observation& run : after.runs) {
    if (run.failed.count > usual) {
      checked.failed = run.failed;
      checked.findings.push_back({CheckFinding::failed_call, std::nullopt, run.failed.kernel});
    }
    if (run.has_failed()) {
      checked.program_exit = run.exit;
      checked.findings.push_back({CheckFinding::exit_status});
    }
    if (!checked.findings.empty()) return;
  }
}

void find_doubts(const Witness& before, const Witness& after, CheckRecord& checked) {
  const auto any = [](const Witness& witness, bool Observation::*flag) {
    return std::ranges::any_of(witness.runs, flag);
  };
  if (any(before, &Observation::faulty) || any(after, &Observation::faulty)) {
    checked.findings.push_back({CheckFinding::faulty});
  }
  if (checked.stopped && !any(before, &Observation::stopped)) {
    checked.findings.push_back({CheckFinding::stopped_early});
  }
  const auto is_about_time = [](const CheckFinding& one) {
    return one.kind == CheckFinding::slower;
  };
  if (checked.output.influenced == 0 && std::ranges::all_of(checked.findings, is_about_time)) {
    checked.findings.push_back({CheckFinding::nothing_seen});
  } else if (checked.unseen.total() > (checked.stopped ? checked.unseen.unfinished : 0)) {
    checked.findings.push_back({CheckFinding::partly_seen});
  }
  // The runtime refuses some launches by itself, and what they owe may be what was not compared.
  if (checked.saw_all() || (checked.time && checked.time->scaled)) return;
  const auto lessened = std::ranges::find_if(checked.kernels, [](const KernelChange& kernel) {
    return kernel.launches_after < kernel.launches_before;
  });
  if (lessened != checked.kernels.end()) {
    checked.findings.push_back({CheckFinding::fewer_launches, std::nullopt, lessened->name});
  }
}

bool is_open(const CheckRecord& checked) {
  const auto has = [&](CheckFinding::Kind kind) {
    return std::ranges::count(checked.findings, kind, &CheckFinding::kind) > 0;
  };
  const CheckVerdict::Kind verdict = checked.verdict();
  if (verdict == CheckVerdict::fails || verdict == CheckVerdict::differs) return false;
  return has(CheckFinding::unconfirmed) ||
         (checked.time && has(CheckFinding::slower) &&
          checked.time->after_ns < kPlainlySlower * checked.time->before_ns);
}

}  // namespace

Expectation expectation_of(const Record& record) {
  const auto is_repeatable = [](const KernelRecord& kernel) {
    const auto is_unsure = [](const VariantRecord& variant) {
      return variant.standing.runs() && variant.standing.kind != Standing::ok;
    };
    return kernel.verdict != Verdict::none && kernel.tolerance == 0 &&
           std::ranges::none_of(kernel.variants, is_unsure) &&
           std::ranges::count(kernel.warnings, Warning::output_varies, &Warning::kind) == 0;
  };
  Expectation expectation{.repeatable = !record.kernels.empty() &&
                                        std::ranges::all_of(record.kernels, is_repeatable)};
  if (record.time_ns > 0 && record.patch_saving_ns > 0) {
    expectation.promised_ns = record.time_ns - record.patch_saving_ns;
  }
  return expectation;
}

CheckRecord compare_runs(const Witness& before, const Witness& after,
                         const Expectation& expectation) {
  const Observation& now = after.runs.front();
  CheckRecord checked{.program = after.program,
                      .gpu = now.gpu,
                      .gpu_before = before.runs.front().gpu,
                      .program_exit = now.exit,
                      .stopped = now.stopped,
                      .runs = after.runs.size(),
                      .runs_before = before.runs.size(),
                      .unseen = now.unseen,
                      .failed = now.failed};
  find_failures(before, after, checked);
  compare_outputs(before, after, expectation.repeatable, checked);
  compare_times(before, after, expectation.promised_ns, checked);
  find_doubts(before, after, checked);
  std::ranges::stable_sort(checked.findings, {}, [](const CheckFinding& one) {
    // Of differences, the earliest tells most.
    return one.is_difference() ? std::pair(CheckFinding::other_bytes, one.copy.value().number)
                               : std::pair(one.kind, std::uint64_t{0});
  });
  checked.wants_another_run = after.runs.size() == 1 && is_open(checked);
  return checked;
}

CheckRecord appraise_baseline(const Witness& baseline) {
  CheckRecord checked = compare_runs(baseline, baseline);
  checked.has_baseline = false;
  checked.runs_before = 0;
  checked.time.reset();
  std::erase_if(checked.findings, [](const CheckFinding& one) {
    return one.kind != CheckFinding::exit_status && one.kind < CheckFinding::faulty;
  });
  return checked;
}

}  // namespace readpath::programs
