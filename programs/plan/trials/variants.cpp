#include "variants.hpp"

#include <numeric>

#include <fmt/format.h>

#include "gain.hpp"
#include "programs/ptx/tables/languages.hpp"

namespace readpath::programs {
namespace {

constexpr double kLeastJointGain = 0.01;

using Team = std::vector<const VariantRecord*>;

LeftOut why_left_out(const ptx::Table& table, const TableRecord& record, const Wishes& wishes) {
  if (!wishes.wants(table, record.in_source)) return {LeftOut::not_selected};
  if (record.streamed && wishes.tables.empty()) return {LeftOut::streamed};
  if (record.surveyed && record.reads == 0) return {LeftOut::unread};
  return record.left_out;
}

void add_teams(const Estimate& original, const Team& singles, std::vector<Team>& teams) {
  std::map<std::size_t, Team> winners;  // by table
  std::map<Path, Team> gains;
  for (const VariantRecord* single : singles) {
    if (wins(*single, original)) winners[single->moves[0].table].push_back(single);
    // Many tables may each gain too little to win alone.
    if (single->time_ns.median < original.median * (1 - kLeastJointGain)) {
      Team& team = gains[single->moves[0].path];
      std::erase_if(team, [&](const VariantRecord* one) {
        return one->moves == without_bulk(single->moves);
      });
      team.push_back(single);
    }
  }
  teams.emplace_back();
  for (const auto& [table, its] : winners) teams.back().push_back(simplest_fastest(its));
  for (const auto& [path, its] : gains) teams.push_back(its);
}

void add_bulk_copy(const ptx::Module& module, const ptx::Kernel& kernel, const ptx::RunFacts& facts,
                   Moves moves, std::vector<Moves>& singles) {
  const auto suits = [&](const ptx::Move& move) {
    return suits_bulk_copy(module, kernel, move.table, facts);
  };
  if (std::ranges::none_of(moves, suits)) return;
  for (ptx::Move& move : moves) move.bulk = true;
  singles.push_back(std::move(moves));
}

}  // namespace

std::string key_of(const Moves& moves) {
  std::string key;
  for (const ptx::Move& move : moves) {
    key += fmt::format("{}{}:{}", key.empty() ? "" : "+", move.table,
                       move.bulk ? "bulk" : name_of(move.path));
  }
  return key;
}

LeftOut unsafe_to_move(const ptx::Table& table, const TableRecord& record, bool is_written) {
  if (record.past_end) return {LeftOut::past_end};
  if (is_written) return {LeftOut::written};
  if (!table.obstacle.empty()) return {LeftOut::unmovable, obstacle_of(table)};
  const auto proven = proven_bytes(table);
  const bool in_bounds = proven && table.bytes && proven->low >= 0 && proven->high < *table.bytes;
  return {record.surveyed || in_bounds ? LeftOut::none : LeftOut::unsurveyed};
}

std::vector<Moves> single_moves(const ptx::Module& module, const ptx::Kernel& kernel,
                                const ptx::RunFacts& facts, const Wishes& wishes,
                                std::vector<TableRecord>& tables) {
  std::set<std::size_t> barred;  // groups, which move as one
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (tables[i].left_out) barred.insert(kernel.tables[i].group);
  }
  std::vector<std::size_t> order(tables.size());
  std::iota(order.begin(), order.end(), 0);
  // One behind a pointer in memory is the least likely to get a patch, so it displaces no other.
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    return std::pair(!kernel.tables[i].holder, tables[i].reads);
  });
  std::set<std::size_t> groups;
  for (const std::size_t i : order) {
    LeftOut& left_out = tables[i].left_out;
    left_out = why_left_out(kernel.tables[i], tables[i], wishes);
    if (left_out) continue;
    if (barred.contains(kernel.tables[i].group)) {
      left_out = {LeftOut::unmovable, "it must move with another table, which cannot"};
      continue;
    }
    if (groups.size() < kMostTables) groups.insert(kernel.tables[i].group);
    left_out = {LeftOut::outnumbered, std::to_string(kMostTables)};
  }
  std::vector<Moves> singles;
  for (const std::size_t group : groups) {
    const std::size_t before = singles.size();
    Moves moves;
    for (std::size_t i = 0; i < tables.size(); ++i) {
      if (kernel.tables[i].group == group) moves.push_back({i, Path::ldg});
    }
    LeftOut otherwise{LeftOut::inexpressible, std::string(name_of(kernel.language))};
    if (kernel.tables[group].holder) otherwise = {LeftOut::unmovable, ptx::kHeldPaths};
    for (const Path path : wishes.paths) {
      if (!can_express(kernel.language, kernel.tables[group], path)) continue;
      for (ptx::Move& move : moves) move.path = path;
      const auto refusal = why_not(module, kernel, moves, &facts);
      if (refusal && refusal->kind == ptx::Refusal::unsuited) {
        otherwise = {LeftOut::unmovable, refusal->reason};
      } else if (refusal && refusal->kind == ptx::Refusal::unchanged) {
        otherwise = {LeftOut::already_there};
      } else {
        singles.push_back(moves);
        if (path == Path::shared) add_bulk_copy(module, kernel, facts, moves, singles);
      }
    }
    for (const ptx::Move& move : moves) {
      tables[move.table].left_out = singles.size() > before ? LeftOut{} : otherwise;
    }
  }
  return singles;
}

std::vector<Moves> joint_moves(const std::vector<VariantRecord>& singles) {
  Team open;
  Team sure;
  for (const VariantRecord& single : singles) {
    if (single.moves.empty() || !single.standing.runs()) continue;
    if (has_needless_bulk(single, singles)) continue;
    if (std::ranges::none_of(single.doubts, &Doubt::is_settled)) open.push_back(&single);
    if (single.doubts.empty()) sure.push_back(&single);
  }
  std::vector<Team> teams;
  add_teams(singles.at(0).time_ns, sure, teams);
  add_teams(singles.at(0).time_ns, open, teams);

  std::vector<Moves> joints;
  std::set<std::string> keys;
  for (const Team& team : teams) {
    if (team.size() < 2) continue;
    Moves moves;
    for (const VariantRecord* one : team) {
      moves.insert(moves.end(), one->moves.begin(), one->moves.end());
    }
    std::ranges::sort(moves, {}, &ptx::Move::table);
    for (const Moves& joint : {without_bulk(moves), moves}) {
      if (keys.insert(key_of(joint)).second) joints.push_back(joint);
    }
  }
  return joints;
}

}  // namespace readpath::programs
