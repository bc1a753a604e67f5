#include "variants.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <readpath/analysis/ranking.hpp>
#include <readpath/analysis/wording.hpp>

#include "programs/output/scan/sentences.hpp"

namespace readpath::tryout {
namespace {

constexpr double kLeastJointGain = 0.01;
constexpr double kAlikeInTime = 0.1;
constexpr double kTypicalLaunch = 2;          // a ratio
constexpr double kLaunchOverheadNs = 10'000;  // which a replay's time has, and the program's lacks

bool carries(const Variant& variant, std::string_view flag) {
  return std::ranges::count(variant.flags, flag) > 0;
}

// An unsteady time may still win by its worse end. These tell nothing at all.
bool is_disturbed(const Variant& variant) {
  return carries(variant, flag::kContended) || carries(variant, flag::kProfiled) ||
         carries(variant, flag::kFewSamples);
}

std::string why_left_out(const ptx::Table& table, const TableReport& report, const Wishes& wishes) {
  if (!wishes.wants(table)) return "--table leaves it out";
  if (report.streamed && wishes.tables.empty()) return "it is a streamed input, not a table";
  if (report.surveyed && report.reads == 0) return "this launch does not read it";
  if (!report.reason.empty()) return report.reason;
  if (!table.obstacle.empty()) return table.obstacle;
  if (table.space == ptx::Space::pointer && !report.surveyed) return "its extent is not known";
  return "";
}

// Nothing if the moves would change nothing.
std::optional<Variant> variant_of(const ptx::Module& module, const ptx::Kernel& kernel,
                                  const ptx::RunFacts& facts, std::vector<ptx::Move> moves) {
  std::ranges::sort(moves, {}, &ptx::Move::table);
  const auto refusal = why_not(module, kernel, moves, &facts);
  if (!refusal) return Variant{moves};
  if (refusal->kind == ptx::Refusal::unchanged) return std::nullopt;
  return Variant{moves, Standing::unsupported, refusal->reason};
}

// What asks more of the user must gain as much again as any move: so, of those close to the
// fastest, the simplest.
const Variant* simplest_fastest(const std::vector<const Variant*>& variants) {
  const auto median = [](const Variant* variant) { return variant->time_ns.median; };
  const Variant* fastest = std::ranges::min(variants, {}, [&](const Variant* variant) {
    return median(variant) / (replicates(*variant) ? 1 - kLeastGainOfReplication : 1);
  });
  return std::ranges::min(variants, {}, [&](const Variant* variant) {
    int effort = 0;
    for (const ptx::Move& move : variant->moves) effort += facts_of(move.path).effort;
    const bool level = median(fastest) > median(variant) * (1 - kLeastGain);
    return std::tuple(!level, variant->moves.size(), effort, median(variant));
  });
}

void warn_of_times(KernelReport& report, double mean_launch_ns) {
  const double replayed = report.variants[0].time_ns.median;
  const double own = report.machine_code_ns.median;
  if (own > 0 && std::abs(own - replayed) > std::max(kAlikeInTime * own, kLeastGainNs) &&
      !ties(report.machine_code_ns, report.variants[0].time_ns)) {
    report.warnings.push_back(fmt::format(
        "The program's own machine code takes {} µs, and its PTX compiled here {}. An edit in the "
        "source may gain more or less.",
        format_figure(Metric::time, own), format_figure(Metric::time, replayed)));
  }
  const auto [shorter, longer] = std::minmax({own > 0 ? own : replayed, mean_launch_ns});
  if (shorter > 0 && longer > kTypicalLaunch * shorter + kLaunchOverheadNs) {
    report.warnings.push_back(fmt::format(
        "In the program it takes {} µs a launch on average, so this launch may not be typical; "
        "--launch N takes another.",
        format_figure(Metric::time, mean_launch_ns)));
  }
}

}  // namespace

bool Wishes::wants(const ptx::Table& table) const {
  return tables.empty() || std::ranges::count(tables, table.name) > 0 ||
         std::ranges::count(tables, ptx::label_of(table)) > 0;
}

std::vector<Variant> single_moves(const ptx::Module& module, const ptx::Kernel& kernel,
                                  const ptx::RunFacts& facts, const Wishes& wishes,
                                  std::vector<TableReport>& tables) {
  std::vector<std::size_t> order(tables.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return tables[i].reads; });
  std::set<std::size_t> groups;
  for (const std::size_t i : order) {
    tables[i].reason = why_left_out(kernel.tables[i], tables[i], wishes);
    if (!tables[i].reason.empty()) continue;
    if (groups.size() < kMostTables) groups.insert(kernel.tables[i].group);
    tables[i].reason =
        fmt::format("{} of the kernel's tables are read more; name it with --table", kMostTables);
  }
  std::vector<Variant> variants;
  for (const std::size_t group : groups) {
    const std::size_t before = variants.size();
    std::vector<ptx::Move> moves;
    for (std::size_t i = 0; i < tables.size(); ++i) {
      if (kernel.tables[i].group == group) moves.push_back({i, Path::ldg});
    }
    for (const Path path : wishes.paths) {
      for (ptx::Move& move : moves) move.path = path;
      if (auto variant = variant_of(module, kernel, facts, moves)) variants.push_back(*variant);
    }
    for (const ptx::Move& move : moves) {
      tables[move.table].reason =
          variants.size() > before ? "" : "it is on the path of --path already";
    }
  }
  return variants;
}

std::string why_nothing_moves(const std::vector<TableReport>& tables) {
  const auto table = std::ranges::find(tables, false, &TableReport::streamed);
  if (table == tables.end()) return "it reads only streamed inputs, and no table";
  return fmt::format("no table can be moved ({}: {})", table->label, table->reason);
}

std::vector<Variant> joint_moves(const ptx::Module& module, const ptx::Kernel& kernel,
                                 const ptx::RunFacts& facts, const std::vector<Variant>& singles) {
  const Estimate& original = singles.at(0).time_ns;
  std::map<std::size_t, std::vector<const Variant*>> winners;  // by table
  std::map<Path, std::vector<const Variant*>> gains;
  for (const Variant& single : singles) {
    if (single.moves.empty() || single.status != Standing::ok) continue;
    if (wins(single, original)) winners[single.moves[0].table].push_back(&single);
    // Many tables may each gain too little to win alone.
    if (single.time_ns.median < original.median * (1 - kLeastJointGain)) {
      gains[single.moves[0].path].push_back(&single);
    }
  }
  std::vector<std::vector<const Variant*>> teams(1);
  for (const auto& [table, its] : winners) teams[0].push_back(simplest_fastest(its));
  for (const auto& [path, its] : gains) teams.push_back(its);

  std::vector<Variant> variants;
  std::set<std::string> keys;
  for (const std::vector<const Variant*>& team : teams) {
    if (team.size() < 2) continue;
    std::vector<ptx::Move> moves;
    for (const Variant* one : team) moves.insert(moves.end(), one->moves.begin(), one->moves.end());
    const auto variant = variant_of(module, kernel, facts, moves);
    if (variant && keys.insert(key_of(*variant)).second) variants.push_back(*variant);
  }
  return variants;
}

bool replicates(const Variant& variant) {
  return std::ranges::count(variant.moves, Path::shared_replicated, &ptx::Move::path) > 0;
}

bool wins(const Variant& variant, const Estimate& original) {
  if (variant.status != Standing::ok || is_disturbed(variant)) return false;
  const Estimate& time = variant.time_ns;
  const bool unsteady = carries(variant, flag::kUnsteady);
  const double now = unsteady ? time.high : time.median;
  const double was = unsteady ? original.low : original.median;
  return is_faster(time, original) && now <= was * (1 - kLeastGain) && was - now >= kLeastGainNs;
}

void reach_verdict(KernelReport& report, double mean_launch_ns) {
  const Variant& original = report.variants.at(0);
  if (original.time_ns.median > 0) warn_of_times(report, mean_launch_ns);
  if (original.status != Standing::ok) {
    report.reason = original.reason;
    return;
  }
  Estimate bar = original.time_ns;
  if (carries(original, flag::kUnsteady)) bar.median = bar.low;
  std::vector<const Variant*> winners;
  bool compared = false;
  bool disturbed = is_disturbed(original);
  for (const Variant& variant : report.variants) {
    if (variant.moves.empty() || variant.status != Standing::ok) continue;
    compared = true;
    disturbed |= carries(variant, flag::kContended) && variant.time_ns.low < bar.median;
    const bool beats_program =
        report.machine_code_ns.median == 0 || wins(variant, report.machine_code_ns);
    if (wins(variant, bar) && beats_program) winners.push_back(&variant);
  }
  if (!compared) {
    report.reason = "no move of its tables could be run and checked";
  } else if (disturbed) {
    report.reason = "a profiler or another process disturbed its times; replay it alone on the GPU";
  } else {
    report.best =
        winners.empty() ? 0 : static_cast<int>(simplest_fastest(winners) - report.variants.data());
  }
}

std::string key_of(const Variant& variant) {
  std::vector<std::string> parts;
  parts.reserve(variant.moves.size());
  for (const ptx::Move& move : variant.moves) {
    parts.push_back(fmt::format("{}:{}", move.table, name_of(move.path)));
  }
  return join(parts, "+");
}

}  // namespace readpath::tryout
