// From the candidates' figures to their ranks, and the path to advise.
#include <algorithm>

#include <readpath/analysis/ranking.hpp>

#include "conclusion.hpp"

namespace readpath {
namespace {

// A lead smaller than this is within the model's error, or hides behind a kernel's other work.
constexpr double kLevelCycles = 0.10;
constexpr double kLevelTotals = 0.03;

constexpr std::int64_t kUniformCacheBytes = 256;

Estimate ranked_figure(const Candidate& candidate) {
  if (!candidate.cost) return candidate.cycles;
  const double ratio = 1 + candidate.loss;
  return {ratio, ratio, ratio};
}

// Why the figures of a path cannot be relied on in the user's kernel, if they cannot.
const char* risk_of(const Candidate& candidate, const Advice& advice) {
  const Access& access = advice.question.access;
  if (candidate.path == Path::shared_replicated && !candidate.cost) {
    return "every block must copy the table 32 times, which most launches do not repay. Give "
           "--reads-per-thread, --threads and --block to price yours.";
  }
  if (access.at_counter && has_uniform_loads(candidate.path) &&
      access.bytes() > kUniformCacheBytes) {
    return "past 256 B, a plain loop over it takes 1 cycle a read in one kernel and over 10 in "
           "another, by where the table starts and how the loop is unrolled.";
  }
  return nullptr;
}

// Gives each candidate its loss against the best of `rivals`, at the worse end of the range.
void add_losses(Advice& advice, const std::vector<Candidate>& rivals) {
  for (Candidate& one : advice.ranking) one.loss = -1;
  for (const auto end : {&Candidate::least_cost, &Candidate::cost}) {
    const auto figure = [&](const Candidate& one) {
      return (one.*end) ? (one.*end)->total() + advice.bare_ns : one.cycles.median;
    };
    const double best = figure(std::ranges::min(rivals, {}, figure));
    for (Candidate& one : advice.ranking) one.loss = std::max(one.loss, figure(one) / best - 1);
  }
}

}  // namespace

void rank(std::vector<Candidate>& candidates) {
  std::stable_sort(candidates.begin(), candidates.end(), [](const auto& a, const auto& b) {
    return ranked_figure(a).median < ranked_figure(b).median;
  });
  std::vector<Estimate> figures;
  figures.reserve(candidates.size());
  for (const Candidate& candidate : candidates) figures.push_back(ranked_figure(candidate));
  const std::vector<int> ranks = rank_estimates(figures);
  for (std::size_t i = 0; i < ranks.size(); ++i) candidates[i].rank = ranks[i];
}

Path pick_winner(const std::vector<Candidate>& ranking) {
  const auto order = [](const Candidate& one) {
    return std::tuple(one.passed_over, one.rank, facts_of(one.path).effort);
  };
  return std::ranges::min(ranking, {}, order).path;
}

void choose_winner(Advice& advice) {
  std::vector<Candidate>& ranking = advice.ranking;
  std::vector<Candidate> safe = ranking;
  std::erase_if(safe, [&](const Candidate& one) { return risk_of(one, advice) != nullptr; });
  const bool has_choice = !safe.empty();
  add_losses(advice, has_choice ? safe : ranking);
  rank(ranking);

  const auto is_risky = [&](const Candidate& one) { return has_choice && risk_of(one, advice); };
  const Candidate best = *std::ranges::find_if_not(ranking, is_risky);
  const double limit = (1 + best.loss) * (1 + (best.cost ? kLevelTotals : kLevelCycles));
  int last_level_rank = best.rank;
  for (const Candidate& one : ranking) {
    if (!is_risky(one) && 1 + one.loss <= limit) last_level_rank = one.rank;
  }
  for (Candidate& one : ranking) {
    one.rank = std::max(one.rank - last_level_rank, 0) + 1;
    one.passed_over = one.rank == 1 && is_risky(one);
    if (one.passed_over) {
      advice.notes.push_back(name_of(one.path) + " is passed over: " + risk_of(one, advice));
    }
  }
  advice.winner = pick_winner(ranking);
}

}  // namespace readpath
