#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/model/vocabulary.hpp>

#include "rows.hpp"

namespace readpath {
namespace {

using Contenders = std::vector<std::string>;

struct Stretch {  // of sizes
  Groups groups;
  Contenders paths;  // that can be advised at all of them
};

bool needs_staging(const Member& member) {
  const std::optional<Path> path = find_path(member.result->id.path);
  return path && is_staged(*path);
}

// These figures leave out the staging, so a tie goes to the paths that need none.
Contenders advisable_in(const RankedGroup& group) {
  if (!group.firm || group.members.front().figure.median <= 0) return {};
  Contenders in_place = simplest_first(group);
  std::erase_if(in_place,
                [&](const std::string& name) { return needs_staging(*group.find(name)); });
  return in_place.empty() ? simplest_first(group) : in_place;
}

std::vector<Stretch> stretches_of(const KeySweep& sweep) {
  std::vector<Stretch> stretches(1);
  for (const RankedGroup* group : sweep.groups) {
    const Contenders paths = advisable_in(*group);
    Contenders kept = stretches.back().paths;
    std::erase_if(kept,
                  [&](const std::string& name) { return std::ranges::count(paths, name) == 0; });
    if (kept.empty()) stretches.emplace_back();
    stretches.back().groups.push_back(group);
    stretches.back().paths = kept.empty() ? paths : kept;
  }
  std::erase_if(stretches, [](const Stretch& stretch) { return stretch.paths.empty(); });
  return stretches;
}

// "2.0–4.1× over global". The rival is where a table would be without thought, or else constant.
std::string rival_of(const Stretch& stretch) {
  for (const char* name : {"global", "constant", "texture"}) {
    std::set<double> ratios;
    bool loses = false;
    for (const RankedGroup* group : stretch.groups) {
      const Member* rival = group->find(name);
      if (rival == nullptr || rival->rank == 0) continue;
      loses = loses || rival->rank > 1;
      ratios.insert(rival->figure.median / group->find(stretch.paths[0])->figure.median);
    }
    if (!loses) continue;
    const auto rough = [](double ratio) {
      return fmt::format("{:.{}f}", ratio, ratio < 9.95 ? 1 : 0);
    };
    const std::string least = rough(*ratios.begin());
    const std::string most = rough(*ratios.rbegin());
    if (least == most) return fmt::format("{} over {}", format_ratio(*ratios.rbegin()), name);
    return fmt::format("{}–{}× over {}", least, most, name);
  }
  return "";
}

std::string sizes_of(const Stretch& stretch) {
  return size_range(stretch.groups.front()->id.number(key::kBytes.name),
                    stretch.groups.back()->id.number(key::kBytes.name));
}

}  // namespace

TextTable decision_table(const std::vector<IndexRow>& rows) {
  TextTable table{"", {{"the index is"}, {"table size"}, {"use"}, {"speed-up"}}};
  bool staged = false;
  for (const IndexRow& row : rows) {
    std::string label = row.name + ": " + row.meaning;
    for (const Stretch& stretch : stretches_of(row.sweep)) {
      table.rows.push_back({{std::exchange(label, "")},
                            {sizes_of(stretch)},
                            {.text = join(stretch.paths, " or "), .paths = stretch.paths},
                            {rival_of(stretch)}});
      staged = staged || needs_staging(*stretch.groups[0]->find(stretch.paths[0]));
    }
  }
  table.note = fmt::format(
      "By the cost of the reads alone, at the sizes measured without a flag. {}readpath advise "
      "prices a whole launch with your own table, and readpath try times your own kernel.",
      staged ? "A path that each block must first fill is named only where it wins outright, and "
               "pays only after enough reads. "
             : "");
  return table;
}

}  // namespace readpath
