#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include <readpath/analysis/ranking.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/model/vocabulary.hpp>

namespace readpath {
namespace {

void rank_members(RankedGroup& group) {
  std::vector<Member*> ranked;
  std::vector<Estimate> figures;
  for (Member& member : group.members) {
    const CaseResult& result = *member.result;
    const bool is_control = std::ranges::count(group.suite->controls, result.id.get(key::kVia)) > 0;
    if (!member.has_figure || has_flag(result, flag::kProfiled) || is_control) continue;
    ranked.push_back(&member);
    figures.push_back(member.figure);
  }
  const std::vector<int> ranks = rank_estimates(figures);
  group.firm = !ranked.empty();
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    ranked[i]->rank = ranks[i];
    group.firm = group.firm && ranked[i]->firm;
  }
  std::stable_sort(group.members.begin(), group.members.end(), [](const auto& a, const auto& b) {
    return a.rank != 0 && (b.rank == 0 || a.figure.median < b.figure.median);
  });
}

}  // namespace

bool ties(const Estimate& first, const Estimate& second) {
  const bool overlap = first.low <= second.high && second.low <= first.high;
  const auto [faster, slower] = std::minmax(first.median, second.median);
  return overlap || slower < faster * (1 + kTieMargin);
}

bool is_faster(const Estimate& first, const Estimate& second) {
  return first.median < second.median && !ties(first, second);
}

std::vector<int> rank_estimates(const std::vector<Estimate>& estimates) {
  std::vector<std::size_t> order(estimates.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return estimates[a].median < estimates[b].median;
  });
  std::vector<int> ranks(estimates.size());
  const Estimate* leader = nullptr;
  int rank = 0;
  for (const std::size_t i : order) {
    if (leader == nullptr || !ties(*leader, estimates[i])) {
      leader = &estimates[i];
      ++rank;
    }
    ranks[i] = rank;
  }
  return ranks;
}

std::optional<Estimate> figure_of(const CaseResult& result, Metric metric) {
  if (result.status != Status::ok) return std::nullopt;
  return metric == Metric::cycles ? result.cycles : result.time_ns;
}

bool is_firm(const CaseResult& result, Metric metric) {
  return figure_of(result, metric) && result.verified && result.flags.empty();
}

Metric metric_of(const CaseId& id, const Run& run) {
  return suite_info(id.suite, run.context.suites).ranked_by;
}

bool has_flag(const CaseResult& result, std::string_view name) {
  return std::find(result.flags.begin(), result.flags.end(), name) != result.flags.end();
}

const Member* RankedGroup::find(std::string_view contender) const {
  for (const Member& member : members) {
    if (member.result->id.contender() == contender) return &member;
  }
  return nullptr;
}

std::vector<std::string> RankedGroup::winners() const {
  std::vector<const CaseId*> ids;
  for (const Member& member : members) {
    if (member.rank == 1) ids.push_back(&member.result->id);
  }
  std::sort(ids.begin(), ids.end(), [](auto* a, auto* b) { return contender_precedes(*a, *b); });
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (const CaseId* winner : ids) names.push_back(winner->contender());
  return names;
}

bool RankedGroup::contested() const { return members.size() > 1 && members[1].rank != 0; }

std::vector<RankedGroup> group_cases(const Run& run) {
  std::vector<RankedGroup> groups;
  std::unordered_map<std::string, std::size_t> positions;
  for (const CaseResult& result : run.cases) {
    const auto [position, is_new] = positions.emplace(result.id.group_name(), groups.size());
    const SuiteInfo* suite = &suite_info(result.id.suite, run.context.suites);
    if (is_new) groups.push_back({.id = result.id.group(), .suite = suite});
    const std::optional<Estimate> figure = figure_of(result, suite->ranked_by);
    groups[position->second].members.push_back({&result, figure.value_or(Estimate{}), 0,
                                                figure.has_value(),
                                                is_firm(result, suite->ranked_by)});
  }
  for (RankedGroup& group : groups) rank_members(group);
  return groups;
}

bool contender_precedes(const CaseId& first, const CaseId& second) {
  const auto key = [](const CaseId& id) {
    const std::optional<Path> path = find_path(id.path);
    return std::tuple(path ? static_cast<std::size_t>(*path) : kPathNames.size(), id.contender());
  };
  return key(first) < key(second);
}

}  // namespace readpath
