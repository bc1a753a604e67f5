#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <fmt/format.h>

#include <readpath/analysis/advice.hpp>
#include <readpath/analysis/ranking.hpp>
#include <readpath/analysis/validation.hpp>
#include <readpath/analysis/wording.hpp>
#include <readpath/model/errors.hpp>

namespace readpath {
namespace {

using CasesByName = std::unordered_map<std::string, const CaseResult*>;

double measured_cycles(const CaseId& id, const CasesByName& cases) {
  const auto found = cases.find(id.name());
  if (found == cases.end()) throw InputError("the measurements lack the case " + id.name());
  const std::optional<Estimate> figure = figure_of(*found->second, Metric::cycles);
  if (!figure || figure->median <= 0) {
    throw InputError(fmt::format("{} has no figure: {}", id.name(), found->second->reason));
  }
  return figure->median;
}

ScoredTable score(const SeededTable& table, std::size_t number, const CasesByName& cases,
                  const Hardware& hardware) {
  CaseId id{"read", "", name_of(table.access.pattern), params_of(table.access)};
  ScoredTable scored{number, join(phrases_of({"read", "", table.shape, id.params}), ", ")};
  id.params.emplace_back(kTableKey, static_cast<std::int64_t>(number));
  std::vector<Candidate> ranking;
  for (const Prediction& prediction : predict(table.access, hardware)) {
    id.path = name_of(prediction.path);
    scored.cases.push_back({prediction.path, prediction.cycles, measured_cycles(id, cases)});
    ranking.push_back({prediction.path, {prediction.cycles, prediction.cycles, prediction.cycles}});
  }
  rank(ranking);
  std::stable_partition(
      scored.cases.begin(), scored.cases.end(),
      [winner = pick_winner(ranking)](const auto& one) { return one.path == winner; });
  return scored;
}

void count(Tally& tally, double error, const Goal& goal) {
  ++tally.total;
  if (std::abs(error) <= goal.tolerance) ++tally.within;
}

}  // namespace

double ScoredTable::regret() const {
  double best = cases.front().measured;
  for (const ScoredCase& one : cases) best = std::min(best, one.measured);
  return cases.front().measured / best - 1;
}

bool Validation::passed() const {
  return winners.share() >= kWinnerGoal.share && cycles.share() >= kCyclesGoal.share;
}

Validation validate(const std::vector<SeededTable>& tables, const Run& measured,
                    const Hardware& hardware) {
  CasesByName cases;
  for (const CaseResult& result : measured.cases) cases.emplace(result.id.name(), &result);
  Validation validation;
  for (const SeededTable& table : tables) {
    const ScoredTable scored = score(table, validation.tables.size(), cases, hardware);
    count(validation.winners, scored.regret(), kWinnerGoal);
    for (const ScoredCase& one : scored.cases) count(validation.cycles, one.error(), kCyclesGoal);
    validation.tables.push_back(scored);
  }
  return validation;
}

}  // namespace readpath
