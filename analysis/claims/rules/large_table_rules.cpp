// Tables that strain an SM's shared memory, or the caches.
#include <algorithm>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>

#include "claims/setups.hpp"
#include "rules.hpp"

namespace readpath::claims {
namespace {

// Advice is followed in whichever form works, so the best one speaks for it.
Duel best_hint(Facts& facts, const Setups& groups) {
  std::vector<Duel> duels;
  for (const std::string hint : {"evict_first", "no_allocate"}) {
    for (Pairing& pairing : pairings(groups, "ldg via " + hint, "ldg")) {
      pairing.label += ", " + hint;
      duels.push_back(facts.duel({pairing}));
    }
  }
  return std::ranges::min(
      duels, {}, [](const Duel& duel) { return std::pair(!duel.wins(kSameMargin), duel.ratio()); });
}

}  // namespace

Ruling cluster_suits_large_table(Facts& facts) {
  const auto at = [](std::int64_t bytes) {
    return pairings(beyond_one_sm({bytes}), "shared via cluster", "ldg")[0];
  };
  const Duel small = facts.duel({at(256 << 10)});
  const Duel medium = facts.duel({at(512 << 10)});
  // Not every GPU's clusters hold this one.
  const std::optional<Duel> large = facts.duel_if_firm(at(1 << 20));
  std::vector<std::string> figures = {small.text(), medium.text()};
  if (large) figures.push_back(large->text());
  return {verdict_of({small.wins(), medium.wins(), large.value_or(medium).wins()}),
          fmt::format("At random indices, a cluster's shared memory against __ldg takes {}.",
                      join_with_and(figures))};
}

// The best of several pairs is a little ahead by chance, so it must be more than level.
Ruling hints_keep_table_cached(Facts& facts) {
  const Duel in_l1 = best_hint(facts, beside_stream(192 << 10, {32, 128}));
  const Duel in_l2 = best_hint(facts, beside_stream(16 << 20, {128, 1024}));
  return {verdict_of({in_l1.wins(kSameMargin), in_l2.wins(kSameMargin)}),
          fmt::format("At its best, a stream with a hint against a plain one takes {} beside a "
                      "table for L1, and {} beside one for L2.",
                      in_l1.text(), in_l2.text())};
}

}  // namespace readpath::claims
