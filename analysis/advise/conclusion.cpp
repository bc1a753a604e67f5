#include "conclusion.hpp"

#include <algorithm>
#include <cmath>

#include <readpath/analysis/ranking.hpp>
#include <readpath/model/indices.hpp>

#include "explanation.hpp"
#include "measurements.hpp"

namespace readpath {
namespace {

// A lead smaller than this is within the model's error, or hides behind a kernel's other work.
constexpr double kLevelCycles = 0.10;
constexpr double kLevelTotals = 0.05;
// A kernel's own waits are unknown. With half the warps to hide them, it is taken to lose 15%.
constexpr double kOccupancyRisk = 0.2;
constexpr double kErraticRisk = 2;

Estimate ranked_figure(const Candidate& candidate) {
  const Estimate& cycles = candidate.cycles;
  if (!candidate.cost) return cycles;
  const auto total_at = [&](double bound) {
    return candidate.cost->total() + candidate.cost->reads * (bound / cycles.median - 1);
  };
  return {candidate.cost->total(), total_at(cycles.low), total_at(cycles.high)};
}

void add_payback(Advice& advice, const std::optional<LaunchModel>& model) {
  const auto fewer_cycles = [](const Candidate& a, const Candidate& b) {
    return a.cycles.median < b.cycles.median;
  };
  const Candidate& fastest =
      *std::min_element(advice.ranking.begin(), advice.ranking.end(), fewer_cycles);
  const auto winner = std::find_if(advice.ranking.begin(), advice.ranking.end(),
                                   [&](const Candidate& one) { return one.path == advice.winner; });
  const Candidate& staged = is_staged(advice.winner) ? *winner : fastest;
  std::vector<Candidate> rivals = advice.ranking;
  std::erase_if(rivals, [](const Candidate& rival) { return is_staged(rival.path); });
  const auto is_behind = [&](const Candidate& rival) {
    return is_faster(staged.cycles, rival.cycles);
  };
  if (!is_staged(staged.path) || !std::all_of(rivals.begin(), rivals.end(), is_behind)) return;
  if (model) {
    advice.payback = {staged.path, model->payback(staged, rivals)};
  } else {
    advice.warnings.push_back(name_of(staged.path) +
                              " must first copy the table in every block. To say when that pays "
                              "takes steady measurements of L2, from suites read and latency.");
  }
}

double cut_of(const Candidate& candidate, const Advice& advice) {
  return candidate.cost ? occupancy_cut(candidate.path, advice.question, advice.context.gpu) : 1;
}

// A fetch is one instruction, but the slowest of all, so that is no reason to choose a texture.
double instructions_of(const Candidate& candidate) {
  return candidate.path == Path::texture ? HUGE_VAL : candidate.instructions;
}

// Past their cache, the cost of uniform loads turns on whether warps stay in step and on where the
// table starts, so one loop says little of another.
bool is_erratic(const Candidate& candidate, const Advice& advice) {
  if (!advice.question.access.at_counter || !has_uniform_loads(candidate.path)) return false;
  const auto uniform = std::ranges::find(advice.ranking, Path::constant, &Candidate::path);
  const auto indexed = std::ranges::find(advice.ranking, Path::constant_indexed, &Candidate::path);
  return uniform != advice.ranking.end() && indexed != advice.ranking.end() &&
         uniform->cycles.median > indexed->cycles.median;
}

// Cycles leave out that every block makes 32 copies, which a usual launch does not repay.
bool is_unpriced(const Candidate& candidate, const Advice& advice) {
  return candidate.path == Path::shared_replicated && !candidate.cost && advice.ranking.size() > 1;
}

const char* reason_to_pass_over(const Candidate& candidate, const Advice& advice) {
  if (is_unpriced(candidate, advice)) {
    return "every block must copy the table 32 times, which most launches do not repay. Give "
           "--reads-per-thread, --threads and --block to price yours.";
  }
  return is_erratic(candidate, advice)
             ? "at this size its uniform loads can cost ten times more in one kernel than in "
               "another."
             : "it gains less than its lost occupancy may cost a kernel that does other work.";
}

// Of the paths that are level with the best, the one that is safest in a kernel that does more than
// read. Those down to the last that is level then share rank 1.
void choose_winner(Advice& advice) {
  std::vector<Candidate>& ranking = advice.ranking;
  const auto weighed = [&](const Candidate& one) {
    if (is_unpriced(one, advice)) return HUGE_VAL;
    return (ranked_figure(one).median + advice.bare_ns) *
           std::pow(cut_of(one, advice), kOccupancyRisk) *
           (is_erratic(one, advice) ? kErraticRisk : 1);
  };
  const Candidate best = std::ranges::min(ranking, {}, weighed);
  const double limit = weighed(best) * (1 + (best.cost ? kLevelTotals : kLevelCycles));
  std::vector<Candidate> level = ranking;
  std::erase_if(level, [&](const Candidate& one) {
    const bool ties_best = one.rank == best.rank && cut_of(one, advice) <= cut_of(best, advice) &&
                           !is_erratic(one, advice);
    return weighed(one) > limit && !ties_best;
  });

  // Beside a stream or in a chain, the instructions of a read are not hidden.
  const Access& access = advice.question.access;
  const bool lean = !access.at_counter && (access.stream_bits != 0 || advice.question.dependent);
  const auto choice = [&](bool by_instructions) {
    return std::ranges::min(level, {},
                            [&](const Candidate& one) {
                              return std::tuple(cut_of(one, advice) > 1,
                                                by_instructions ? instructions_of(one) : 0,
                                                facts_of(one.path).effort);
                            })
        .path;
  };
  advice.winner = choice(lean);
  advice.instructions_decided = advice.winner != choice(false);

  for (Candidate& one : ranking) {
    if (one.rank <= level.back().rank &&
        std::ranges::count(level, one.path, &Candidate::path) == 0) {
      one.passed_over = true;
      advice.notes.push_back(name_of(one.path) +
                             " is passed over: " + reason_to_pass_over(one, advice));
    }
    one.rank = std::max(one.rank - level.back().rank, 0) + 1;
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
    return std::pair(one.rank, facts_of(one.path).effort);
  };
  return std::min_element(ranking.begin(), ranking.end(),
                          [&](const auto& a, const auto& b) { return order(a) < order(b); })
      ->path;
}

void conclude(Advice& advice, const Profile& profile, const Run& run, const std::string& source) {
  if (advice.ranking.empty()) throw lacks(source, "a path that passed and holds this table");
  Question& question = advice.question;
  const Gpu& gpu = run.context.gpu;
  if (!question.threads) question.threads = gpu.sms * threads_per_sm(question.access.block);
  std::optional<LaunchModel> model;
  if (const auto l2 = l2_costs_of(run)) model.emplace(profile, question, run, *l2);
  for (Candidate& candidate : advice.ranking) {
    candidate.occupancy = occupancy_of(candidate.path, question, gpu);
    candidate.instructions = instructions_per_read(candidate.path, profile);
  }

  if (question.by_total()) advice.bare_ns = add_totals(advice, model, run, source);
  rank(advice.ranking);
  choose_winner(advice);
  add_payback(advice, model);
  add_cautions(advice);
}

}  // namespace readpath
