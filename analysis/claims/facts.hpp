// How a rule looks at a run. Facts notes what the rule used and what it did not find, so a rule
// need not care: where something is lacking it gets zeros, and its verdict is set aside.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <readpath/analysis/claims.hpp>

#include "duel.hpp"

namespace readpath::claims {

/// A case or, with `*` for its path, a group; and what a sentence calls it.
struct Setup {
  std::string name;
  std::string label;
};
using Setups = std::vector<Setup>;

/// The case of a group, by CaseId::contender.
std::string case_in(const std::string& group, const std::string& contender);

struct Pairing {
  std::string first;
  std::string second;
  std::string label;
};

std::vector<Pairing> pairings(const Setups& groups, const std::string& first,
                              const std::string& second);

struct Count {
  double value = 0;
  std::string label;
};

using CasesByName = std::map<std::string, const CaseResult*>;
CasesByName cases_by_name(const Run& run);

class Facts {
 public:
  Facts(const CasesByName& cases, const Run& run) : cases_(cases), run_(run) {}

  /// The pairings are alike in what they show. The one with the median ratio speaks for those that
  /// are firm, so no single case can turn a verdict or withhold it.
  Duel duel(const std::vector<Pairing>& alike);
  Duel duel(const Setups& groups, const std::string& first, const std::string& second);
  /// Each case against its own control_cycles.
  Duel against_control(const Setups& cases);
  /// For a step of a sweep that the rule can do without.
  std::optional<Duel> duel_if_firm(const Pairing& pairing);

  /// From the counters of the first of these cases that has them.
  Count passes(const Setups& cases);
  Count loads_per_read(const Setups& cases);

  /// Whether the output matched the CPU reference, in all of these cases that were checked.
  bool works(const std::vector<std::string>& names);

  /// Never one whose control failed.
  const CompileProbe& probe(const std::string& id);
  const CompileProbe* probe_if_decided(const std::string& id);

  /// Adds what was used to the claim, and makes it untested if anything was lacking.
  void settle(Claim& claim) const;

 private:
  const CaseResult* find(const std::string& name);
  const CaseResult* firm(const std::string& name);
  std::optional<Duel> firm_duel(const Pairing& pairing);
  Duel median_duel(std::vector<Duel> duels);
  Count count(const Setups& cases,
              const std::function<std::optional<double>(const CaseResult&)>& read);
  void use(const CaseResult* result, bool quoted);
  void lack(const std::string& name, const std::string& otherwise);

  const CasesByName& cases_;
  const Run& run_;
  Claim used_;
  std::vector<std::string> suites_;
  std::vector<std::string> lacking_;
  bool lacks_support_ = false;  // the first thing lacking cannot run on this GPU
  bool needs_counters_ = false;
};

}  // namespace readpath::claims
