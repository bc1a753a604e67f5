#include "facts.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <readpath/analysis/ranking.hpp>
#include <readpath/analysis/wording.hpp>
#include <readpath/model/case_keys.hpp>

namespace readpath::claims {
namespace {

std::optional<double> detail_of(const CaseResult& result, const std::string& key) {
  const auto detail = result.details.find(key);
  return detail == result.details.end() ? std::nullopt : std::optional(detail->second);
}

// Any other failure, such as a lack of memory, says nothing of the statement.
bool mismatched(const CaseResult& result) { return failure_of(result) == Failure::wrong_output; }

std::string fault_of(const CaseResult* result, const Run& run) {
  if (result == nullptr) return "is not in this run";
  if (result->status == Status::failed) return "failed";
  if (result->status == Status::unsupported) return "is unsupported (" + result->reason + ")";
  if (!result->flags.empty()) return "is flagged " + join_with_and(result->flags);
  return is_firm(*result, metric_of(result->id, run)) ? "" : "has no verified figure";
}

}  // namespace

std::string case_in(const std::string& group, const std::string& contender) {
  const std::size_t via = contender.find(" via ");
  std::string name = group;
  name.replace(name.find('*'), 1, contender.substr(0, via));
  return via == std::string::npos
             ? name
             : fmt::format("{}/{}:{}", name, key::kVia.name, contender.substr(via + 5));
}

std::vector<Pairing> pairings(const Setups& groups, const std::string& first,
                              const std::string& second) {
  std::vector<Pairing> all;
  for (const auto& [group, label] : groups) {
    all.push_back({case_in(group, first), case_in(group, second), label});
  }
  return all;
}

CasesByName cases_by_name(const Run& run) {
  CasesByName cases;
  for (const CaseResult& result : run.cases) cases.emplace(result.id.name(), &result);
  return cases;
}

Duel Facts::duel(const std::vector<Pairing>& alike) {
  std::vector<Duel> duels;
  for (const Pairing& pairing : alike) {
    if (const auto one = firm_duel(pairing)) duels.push_back(*one);
  }
  if (duels.empty()) lack(firm(alike[0].first) == nullptr ? alike[0].first : alike[0].second, "");
  return median_duel(duels);
}

Duel Facts::duel(const Setups& groups, const std::string& first, const std::string& second) {
  return duel(pairings(groups, first, second));
}

Duel Facts::against_control(const Setups& cases) {
  std::vector<Duel> duels;
  for (const auto& [name, label] : cases) {
    const CaseResult* result = firm(name);
    if (result == nullptr) continue;
    if (const double control = detail_of(*result, "control_cycles").value_or(0); control > 0) {
      duels.push_back({result, result, result->cycles.value_or(Estimate{}),
                       Estimate{control, control, control}, label, Metric::cycles});
    }
  }
  if (duels.empty()) lack(cases[0].name, "has no control");
  return median_duel(duels);
}

std::optional<Duel> Facts::duel_if_firm(const Pairing& pairing) {
  std::optional<Duel> one = firm_duel(pairing);
  if (one) {
    for (const CaseResult* result : {one->first_case, one->second_case}) use(result, false);
  }
  return one;
}

Count Facts::passes(const Setups& cases) {
  return count(cases, [](const CaseResult& result) { return result.passes.measured; });
}

Count Facts::loads_per_read(const Setups& cases) {
  return count(cases, [](const CaseResult& result) { return detail_of(result, "loads_per_read"); });
}

bool Facts::works(const std::vector<std::string>& names) {
  bool checked = false;
  bool matched = true;
  for (const std::string& name : names) {
    const CaseResult* result = find(name);
    if (result == nullptr || !(firm(name) != nullptr || mismatched(*result))) continue;
    use(result, !checked || mismatched(*result));
    checked = true;
    matched = matched && !mismatched(*result);
  }
  if (!checked) lack(names[0], "");
  return matched;
}

const CompileProbe* Facts::probe_if_decided(const std::string& id) {
  for (const CompileProbe& known : run_.context.probes) {
    if (known.id != id || !known.control_passed) continue;
    add_once(used_.probes, &known);
    return &known;
  }
  return nullptr;
}

const CompileProbe& Facts::probe(const std::string& id) {
  if (const CompileProbe* decided = probe_if_decided(id)) return *decided;
  std::string fault = "is not in this run";
  for (const CompileProbe& known : run_.context.probes) {
    if (known.id == id) fault = "was inconclusive (" + known.detail + ")";
  }
  lacking_.push_back(fmt::format("compile probe {} {}", id, fault));
  static const CompileProbe none;
  return none;
}

void Facts::settle(Claim& claim) const {
  claim.command = "readpath run " + (suites_.empty() ? "--quick" : "--suite " + join(suites_, ","));
  if (needs_counters_) claim.command += " --counters on";
  if (lacking_.empty()) {
    claim.cases = used_.cases;
    claim.quoted = used_.quoted;
    claim.probes = used_.probes;
    return;
  }
  const bool rebuild = lacking_[0].starts_with("compile probe");
  const char* first = rebuild          ? "build readpath with nvcc, then "
                      : lacks_support_ ? "on a GPU that supports it, "
                                       : "";
  claim.verdict = ClaimVerdict::untested;
  claim.evidence = fmt::format(
      "{}{}{}; {}run `{}`.", rebuild ? "The " : "Case ", lacking_[0],
      lacking_.size() > 1 ? fmt::format(", and the rule lacks {} more", lacking_.size() - 1) : "",
      first, claim.command);
}

const CaseResult* Facts::find(const std::string& name) {
  add_once(suites_, name.substr(0, name.find('/')));
  const auto found = cases_.find(name);
  return found == cases_.end() ? nullptr : found->second;
}

const CaseResult* Facts::firm(const std::string& name) {
  const CaseResult* result = find(name);
  return result != nullptr && is_firm(*result, metric_of(result->id, run_)) ? result : nullptr;
}

std::optional<Duel> Facts::firm_duel(const Pairing& pairing) {
  const CaseResult* first = firm(pairing.first);
  const CaseResult* second = firm(pairing.second);
  if (first == nullptr || second == nullptr) return std::nullopt;
  const Metric metric = metric_of(first->id, run_);
  return Duel{first,
              second,
              figure_of(*first, metric).value_or(Estimate{}),
              figure_of(*second, metric).value_or(Estimate{}),
              pairing.label,
              metric};
}

// Of two in the middle, the one that shows the smaller difference.
Duel Facts::median_duel(std::vector<Duel> duels) {
  if (duels.empty()) return {};
  for (const Duel& one : duels) {
    for (const CaseResult* result : {one.first_case, one.second_case}) use(result, false);
  }
  std::stable_sort(duels.begin(), duels.end(),
                   [](const Duel& a, const Duel& b) { return a.ratio() < b.ratio(); });
  const Duel& lower = duels[(duels.size() - 1) / 2];
  const Duel& upper = duels[duels.size() / 2];
  const Duel& median = lower.ratio() * upper.ratio() < 1 ? upper : lower;
  for (const CaseResult* result : {median.first_case, median.second_case}) use(result, true);
  return median;
}

Count Facts::count(const Setups& cases,
                   const std::function<std::optional<double>(const CaseResult&)>& read) {
  needs_counters_ = true;
  for (const auto& [name, label] : cases) {
    const CaseResult* result = firm(name);
    if (const auto value = result == nullptr ? std::nullopt : read(*result)) {
      use(result, true);
      return {*value, label};
    }
  }
  lack(cases[0].name, "has no counters");
  return {};
}

void Facts::use(const CaseResult* result, bool quoted) {
  add_once(used_.cases, result);
  if (quoted) add_once(used_.quoted, result);
}

// `otherwise` is what is wrong if the case itself is firm.
void Facts::lack(const std::string& name, const std::string& otherwise) {
  const CaseResult* result = find(name);
  if (lacking_.empty()) lacks_support_ = result != nullptr && result->status == Status::unsupported;
  const std::string fault = fault_of(result, run_);
  add_once(lacking_, name + " " + (fault.empty() ? otherwise : fault));
}

}  // namespace readpath::claims
