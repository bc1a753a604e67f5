#include "conclusion.hpp"

#include <algorithm>

#include <readpath/analysis/ranking.hpp>
#include <readpath/model/indices.hpp>

#include "explanation.hpp"
#include "measurements.hpp"

namespace readpath {
namespace {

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

}  // namespace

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
  choose_winner(advice);
  add_payback(advice, model);
  add_cautions(advice);
}

}  // namespace readpath
