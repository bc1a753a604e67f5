#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include <fmt/format.h>

#include <readpath/analysis/comparison.hpp>
#include <readpath/analysis/ranking.hpp>
#include <readpath/analysis/wording.hpp>
#include <readpath/model/case_keys.hpp>

#include "drift.hpp"
#include "findings/run_notes.hpp"

namespace readpath {
namespace {

bool was_profiled(const Change& change) {
  return has_flag(*change.before, flag::kProfiled) || has_flag(*change.after, flag::kProfiled);
}

bool are_two_cards_of_a_model(const Gpu& one, const Gpu& other) {
  return one.name == other.name && one.uuid != other.uuid;
}

HostPart host_part_in(const Change& change, const SuiteInfo& suite) {
  if (suite.times_host) return HostPart::is_timed;
  const bool waits = waits_for_host(*change.before) || waits_for_host(*change.after);
  return waits ? HostPart::paces : HostPart::none;
}

// It looks at no other case, so that neither a selection nor a broad change can move a verdict.
void judge_figures(Change& change, const Comparison& comparison, HostPart host_part) {
  const std::optional<Estimate> before = figure_of(*change.before, change.metric);
  const std::optional<Estimate> after = figure_of(*change.after, change.metric);
  change.verdict = Verdict::inconclusive;
  if (!before || !after || before->median <= 0 || after->median <= 0) {
    change.reason = "no figure to compare";
    return;
  }
  const double ratio = change.ratio.emplace(after->median / before->median);
  const bool vast = std::max(ratio, 1 / ratio) >= kAlwaysCounts;
  const bool large = std::abs(ratio - 1) > comparison.rules.threshold;
  const bool apart = after->low > before->high || after->high < before->low;
  const bool timed = change.metric == Metric::time;
  const Gpu& old_gpu = comparison.before->context.gpu;
  const Gpu& new_gpu = comparison.after->context.gpu;

  std::vector<std::string> doubts;
  for (const auto& doubt : doubts_of(*change.before)) doubts.push_back("OLD " + doubt);
  for (const auto& doubt : doubts_of(*change.after)) doubts.push_back("NEW " + doubt);
  change.reason = join(doubts, ", ");
  if (!doubts.empty() && (!vast || !large || !apart || was_profiled(change))) return;

  if (!large) {
    change.verdict = Verdict::unchanged;
  } else if (!vast && timed && is_drift(before->median, after->median, host_part)) {
    change.verdict = Verdict::unchanged;
    change.reason = "within the drift between runs";
  } else if (are_two_cards_of_a_model(old_gpu, new_gpu) &&
             is_drift_between_cards(before->median, after->median)) {
    change.verdict = Verdict::unchanged;
    change.reason = "within the drift between cards";
  } else if (timed && host_part != HostPart::none && old_gpu.uuid != new_gpu.uuid &&
             is_within_pace_of_hosts(before->median, after->median)) {
    change.reason = "it waits for the host, which may be another";
  } else if (!apart) {
    change.reason = "the intervals overlap";
  } else if (!vast && !timed && is_at_cache_edge(change.id(), new_gpu)) {
    change.reason = "the table is at the edge of a cache";
  } else {
    change.verdict = ratio > 1 ? Verdict::slower : Verdict::faster;
  }
}

Change judge(const CaseResult* before, const CaseResult* after, const Comparison& comparison,
             const std::vector<SuiteInfo>& suites) {
  Change change{before, after, Verdict::missing};
  const SuiteInfo* suite = &suite_info(change.id().suite, suites);
  change.metric = suite->ranked_by;
  if (after == nullptr) return change;
  change.verdict = Verdict::added;
  change.reason = after->reason;
  if (after->status == Status::failed) {
    const bool known = before != nullptr && before->status == Status::failed;
    change.verdict = known ? Verdict::still_failing : Verdict::newly_failed;
  } else if (before != nullptr && after->status == Status::unsupported) {
    const bool known = before->status == Status::unsupported;
    change.verdict = known ? Verdict::unchanged : Verdict::newly_unsupported;
  } else if (before != nullptr && before->status != Status::ok) {
    change.reason = before->status == Status::failed ? "failed in OLD" : "unsupported in OLD";
  } else if (before != nullptr) {
    judge_figures(change, comparison, host_part_in(change, *suite));
    change.newly_flagged = std::ranges::any_of(
        after->flags, [&](const std::string& name) { return !has_flag(*before, name); });
    if (before->verified && !after->verified) {
      change.verdict = Verdict::newly_failed;
      change.reason = "its output is no longer verified";
    }
  }
  return change;
}

bool is_never_supported(const Change& change) {
  return change.verdict == Verdict::unchanged && !change.ratio;
}

Agreement agreement_of(const Comparison& comparison) {
  const std::int64_t l2_bytes =
      std::min(comparison.before->context.gpu.l2_bytes, comparison.after->context.gpu.l2_bytes);
  Agreement agreement{l2_bytes > 0 ? l2_bytes / 2 : 1 << 20};
  for (const Change& change : comparison.changes) {
    const CaseId& id = change.id();
    const bool on_chip = id.get(key::kBytes) <= agreement.on_chip_bytes &&
                         id.get(key::kCache) != "cold" && id.get(key::kStreamBits) == 0;
    if (!change.ratio || !on_chip || change.metric != Metric::cycles || was_profiled(change))
      continue;
    ++agreement.cases;
    if (std::abs(*change.ratio - 1) <= kAgreementMargin) ++agreement.within_margin;
  }
  return agreement;
}

std::vector<std::string> notes_on(const RunContext& before, const RunContext& after) {
  std::vector<std::string> notes;
  const auto note = [&](const char* what, const std::string& old_one, const std::string& new_one) {
    if (old_one == new_one) return;
    notes.push_back(
        fmt::format("The {} differs: '{}' in OLD, '{}' in NEW.", what, old_one, new_one));
  };
  note("GPU", before.gpu.name, after.gpu.name);
  if (are_two_cards_of_a_model(before.gpu, after.gpu)) {
    note("GPU card", before.gpu.uuid, after.gpu.uuid);
    notes.push_back(
        fmt::format("Between two cards, only a change over {:g}% counts.", kCardDriftShare * 100));
  }
  const auto is_other_chip = [](const Gpu& gpu) {
    return !gpu.compute_capability.empty() && !is_hopper(gpu);
  };
  if (is_other_chip(before.gpu) || is_other_chip(after.gpu)) {
    notes.emplace_back(
        "The allowances for drift were measured on Hopper; check them on two runs of the same "
        "code.");
  }
  note("driver", before.driver, after.driver);
  note("toolkit", before.toolkit, after.toolkit);
  note("readpath version", before.version, after.version);
  if (!before.complete) notes.emplace_back("OLD is an incomplete run.");
  if (!after.complete) notes.emplace_back("NEW is an incomplete run.");
  return notes;
}

}  // namespace

std::string name_of(Verdict verdict) {
  constexpr std::array kNames = {"newly failed",      "slower",        "missing",
                                 "newly unsupported", "still failing", "faster",
                                 "inconclusive",      "added",         "unchanged"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::size_t Comparison::count(Verdict verdict) const {
  return static_cast<std::size_t>(std::count_if(
      changes.begin(), changes.end(), [&](const Change& one) { return one.verdict == verdict; }));
}

std::size_t Comparison::judged() const {
  return count(Verdict::slower) + count(Verdict::faster) + count(Verdict::newly_failed) +
         count(Verdict::unchanged) - (changes.size() - total());
}

std::size_t Comparison::total() const {
  return changes.size() -
         static_cast<std::size_t>(std::ranges::count_if(changes, is_never_supported));
}

bool Comparison::fails() const {
  const std::size_t lost = count(Verdict::missing) + count(Verdict::newly_unsupported);
  return count(Verdict::slower) + count(Verdict::newly_failed) > 0 ||
         (lost > 0 && !rules.allow_missing) ||
         (rules.strict && (before->context.gpu.name != after->context.gpu.name ||
                           std::ranges::any_of(changes, &Change::newly_flagged)));
}

Comparison compare_runs(const Run& before, const Run& after, const CompareRules& rules) {
  Comparison comparison{&before, &after, rules};
  std::vector<SuiteInfo> suites = after.context.suites;  // where both describe one, NEW decides
  suites.insert(suites.end(), before.context.suites.begin(), before.context.suites.end());
  std::unordered_map<std::string, const CaseResult*> unmatched;
  for (const CaseResult& result : after.cases) unmatched[result.id.name()] = &result;
  for (const CaseResult& result : before.cases) {
    const auto match = unmatched.extract(result.id.name());
    comparison.shared_cases += match ? 1 : 0;
    comparison.changes.push_back(
        judge(&result, match ? match.mapped() : nullptr, comparison, suites));
  }
  for (const CaseResult& result : after.cases) {
    if (!unmatched.contains(result.id.name())) continue;
    comparison.changes.push_back(judge(nullptr, &result, comparison, suites));
  }

  const auto order = [](const Change& change) {
    return std::pair(change.verdict, -std::abs(std::log(change.ratio.value_or(1))));
  };
  std::stable_sort(comparison.changes.begin(), comparison.changes.end(),
                   [&](const Change& a, const Change& b) { return order(a) < order(b); });
  comparison.agreement = agreement_of(comparison);
  comparison.notes = notes_on(before.context, after.context);
  return comparison;
}

}  // namespace readpath
