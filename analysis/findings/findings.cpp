#include "findings.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/model/numbers.hpp>

namespace readpath {
namespace {

// Builds a table cell by cell; rows and columns come in the order in which they are first named.
Cell& cell_at(TextTable& table, const std::string& row_label, const std::string& title) {
  const auto column = static_cast<std::size_t>(
      std::find_if(table.columns.begin() + 1, table.columns.end(),
                   [&](const Column& known) { return known.title == title; }) -
      table.columns.begin());
  if (column == table.columns.size()) table.columns.push_back({title, true});
  auto row = std::find_if(table.rows.begin(), table.rows.end(),
                          [&](const auto& known) { return known[0].text == row_label; });
  if (row == table.rows.end()) row = table.rows.insert(row, {{row_label}});
  for (auto& cells : table.rows) cells.resize(table.columns.size());
  return (*row)[column];
}

std::string rough_size(std::int64_t bytes) { return format_rough_size(static_cast<double>(bytes)); }

std::string staging_name(const std::string& stager) {
  if (stager == "shared") return "shared, by the block";
  return stager == "shared via one_thread" ? "shared, by one thread" : stager;
}

Cell crossover_cell(const Crossover& crossover) {
  if (crossover.ties_from) {
    return {fmt::format("ties from {}", *crossover.ties_from), Mark::none, !crossover.firm};
  }
  return {crossover.from ? fmt::format("{}", *crossover.from)
                         : fmt::format("not by {}", crossover.last),
          Mark::none, !crossover.firm};
}

}  // namespace

TextTable cache_table(const std::vector<PathCaches>& caches) {
  TextTable table{
      "caches: cycles per dependent read at each plateau, and the largest table that fits", {{""}}};
  const bool has_bare =
      std::ranges::any_of(caches, [](auto& one) { return one.bare_cycles.has_value(); });
  std::vector<std::string> keys;
  if (has_bare) {
    table.columns.push_back({"bare", true});
    keys.emplace_back("bare: the load alone, at level 1");
  }
  for (const PathCaches& path : caches) {
    if (path.bare_cycles) cell_at(table, path.path, "bare").text = format_figure(*path.bare_cycles);
    int number = 0;
    const auto add = [&](const std::string& text) {
      cell_at(table, path.path, fmt::format("level {}", ++number)).text = text;
    };
    for (const CacheLevel& level : path.levels) {
      add(fmt::format("{} up to {}{}", format_figure(level.cycles), rough_size(level.to_bytes),
                      level.next_bytes ? "" : "+"));
    }
    if (path.levels.back().next_bytes) {
      add(fmt::format("{} at {}", format_figure(path.largest.cycles),
                      rough_size(path.largest.bytes)));
    }
  }
  for (const PathCaches& path : caches) {
    if (path.cold_cycles) cell_at(table, path.path, "cold").text = format_figure(*path.cold_cycles);
  }
  if (std::any_of(caches.begin(), caches.end(),
                  [](const PathCaches& path) { return !path.levels.back().next_bytes; })) {
    keys.emplace_back("+: sweep ends");
  }
  if (!keys.empty()) table.caption += " (" + join(keys, "; ") + ")";
  return table;
}

TextTable break_even_table(const std::vector<BreakEven>& break_evens) {
  TextTable table{"break-even: reads per thread from which staging beats every path read in place",
                  {{""}}};
  for (const BreakEven& point : break_evens) {
    cell_at(table, join(phrases_of(point.sweep), ", "), staging_name(point.stager)) =
        crossover_cell(point.against_all);
  }
  return table;
}

TextTable break_even_details(const std::vector<BreakEven>& break_evens) {
  TextTable table{"break-even: reads per thread from which staging beats each path", {{""}}};
  for (const BreakEven& point : break_evens) {
    const std::string row = join(phrases_of(point.sweep), ", ") + ": " + staging_name(point.stager);
    for (const auto& [rival, crossover] : point.against) {
      cell_at(table, row, rival) = crossover_cell(crossover);
    }
  }
  return table;
}

TextTable staging_table(const Groups& reuses) {
  TextTable table{
      "staging: bytes a cycle into an SM's shared memory. The limit is that of copies from L2 that "
      "never pause; a table that stays in L1 can pass it",
      {{""}}};
  for (const RankedGroup* group : reuses) {
    std::vector<const CaseResult*> ways;
    for (const Member& member : group->members) {
      if (member.result->details.contains(kBytesPerCycle)) ways.push_back(member.result);
    }
    if (ways.empty()) continue;
    std::ranges::sort(ways);  // into the run's order
    const std::string row = format_size(group->id.get(key::kBytes));
    double best = 0;
    double limit = 0;
    for (const CaseResult* way : ways) {
      const std::string via = way->id.get(key::kVia, "shared");
      const double rate = way->details.at(kBytesPerCycle);
      cell_at(table, row, via) = {format_figure(rate), Mark::none, !way->flags.empty()};
      double& kind = via == kStagingLimit ? limit : best;
      kind = std::max(kind, rate);
    }
    if (best > 0 && limit > 0) {
      cell_at(table, row, "best / limit").text = fmt::format("{:.0f}%", 100 * best / limit);
    }
  }
  return table;
}

std::vector<std::string> local_copy_sentences(const std::vector<LocalCopy>& copies) {
  std::map<std::string, std::vector<std::string>> costs;
  for (const LocalCopy& copy : copies) {
    std::string cost = rough_size(copy.local_bytes) + " a thread";
    if (copy.slowdown) {
      cost += fmt::format(" ({} the time of {})", format_ratio(*copy.slowdown), copy.baseline);
    }
    costs[copy.id.contender()].push_back(cost);
  }
  std::vector<std::string> sentences;
  sentences.reserve(costs.size());
  for (const auto& [contender, sizes] : costs) {
    sentences.push_back(fmt::format("{} copies the whole argument to local memory: {}.", contender,
                                    join(sizes, ", ")));
  }
  return sentences;
}

TextTable passes_error_table(const std::vector<PassesError>& errors) {
  TextTable table{"passes: the worst error of the predicted against the measured", {{""}}};
  for (const PassesError& error : errors) {
    cell_at(table, error.kind, error.path).text = format_percent(error.worst);
  }
  return table;
}

TextTable passes_error_details(const std::vector<PassesError>& errors) {
  TextTable table{"passes: the errors in detail",
                  {{"indices, elements"},
                   {"path"},
                   {"cases", true},
                   {"median", true},
                   {"worst", true},
                   {"worst case"}}};
  for (const PassesError& error : errors) {
    table.rows.push_back({{error.kind},
                          {error.path},
                          {std::to_string(error.cases)},
                          {format_percent(error.median)},
                          {format_percent(error.worst)},
                          {error.worst_case}});
  }
  return table;
}

Section findings_of(const Groups& suite, const Gpu& gpu, bool in_detail) {
  std::vector<RankedGroup> groups;
  for (const RankedGroup* group : suite) groups.push_back(*group);
  Section section;
  switch (groups.front().suite->finding) {
    case Finding::none:
      break;
    case Finding::throughput:
      section.add(passes_error_table(find_passes_errors(groups, gpu)));
      break;
    case Finding::caches:
      section.add(cache_table(find_caches(groups)));
      break;
    case Finding::break_even:
      section.add((in_detail ? break_even_details : break_even_table)(find_break_evens(groups)));
      if (!in_detail) section.add(staging_table(suite));
      break;
    case Finding::local_copies:
      section.sentences = local_copy_sentences(find_local_copies(groups));
      break;
  }
  return section;
}

}  // namespace readpath
