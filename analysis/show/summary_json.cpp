#include <readpath/analysis/ranking.hpp>
#include <readpath/analysis/summary.hpp>
#include <readpath/analysis/wording.hpp>

#include "document/json.hpp"
#include "findings/findings.hpp"
#include "findings/run_notes.hpp"
#include "findings/uniform_cache.hpp"

namespace readpath {

READPATH_JSON(Passes, predicted, measured)
READPATH_JSON(KernelInfo, registers, local_bytes, shared_bytes, occupancy)
READPATH_JSON(CacheLevel, cycles, from_bytes, to_bytes, next_bytes)
READPATH_JSON(PathCaches, path, levels, cold_cycles, bare_cycles)
READPATH_JSON(UniformCache, to_bytes, next_bytes, cycles, next_cycles, misses_per_read,
              next_misses_per_read)
READPATH_JSON(PassesError, kind, path, cases, median, worst, worst_case)

namespace {

Json case_json(const RankedGroup& group, const Member& member) {
  const CaseResult& result = *member.result;
  const bool ok = result.status == Status::ok;
  Json json = {{"name", result.id.name()},
               {"suite", result.id.suite},
               {"path", result.id.path},
               {"pattern", result.id.pattern},
               {"params", Json::object()},
               {"group", group.id.name()},
               {"contender", result.id.contender()},
               {"status", name_of(result.status)},
               {"reason", ok ? Json() : Json(result.reason)},
               {"verified", result.verified},
               {"waits_for_host", waits_for_host(result)},
               {"flags", result.flags},
               {"rank", member.rank == 0 ? Json() : Json(member.rank)},
               {"cycles", result.cycles},
               {"time_ns", result.time_ns},
               {"passes", result.passes},
               {"counters", result.counters},
               {"kernel", result.kernel}};
  for (const auto& [key, value] : result.id.params) {
    json["params"][key] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  for (const std::string& name : group.suite->shown_details) {
    if (result.details.contains(name)) json["details"][name] = result.details.at(name);
  }
  return json;
}

Json break_even_json(const BreakEven& point) {
  const auto crossover_json = [](const Crossover& crossover) {
    return Json{
        {"reads", crossover.from}, {"ties_from", crossover.ties_from}, {"firm", crossover.firm}};
  };
  Json against = {{"all", crossover_json(point.against_all)}};
  for (const auto& [rival, crossover] : point.against) against[rival] = crossover_json(crossover);
  return {{"sweep", point.sweep.name()}, {"stager", point.stager}, {"against", against}};
}

Json local_copy_json(const LocalCopy& copy) {
  return {{"name", copy.id.name()}, {"local_bytes", copy.local_bytes}, {"slowdown", copy.slowdown}};
}

}  // namespace

std::string summary_json(const Run& run, const std::string& file, bool recorded) {
  Json groups = Json::array();
  Json cases = Json::array();
  const std::vector<RankedGroup> ranked = group_cases(run);
  for (const RankedGroup& group : ranked) {
    groups.push_back({{"name", group.id.name()},
                      {"figure", name_of(group.suite->ranked_by)},
                      {"winners", group.winners()},
                      {"firm", group.firm}});
    for (const Member& member : group.members) cases.push_back(case_json(group, member));
  }
  Json json = machine_json(run.context);
  json["file"] = file;
  json["recorded"] = recorded;
  json["notes"] = caveats_of(run);
  json["caches"] = find_caches(ranked);
  json["uniform_cache"] = or_null(find_uniform_cache(ranked));
  json["break_even"] = array_of(find_break_evens(ranked), break_even_json);
  json["local_copies"] = array_of(find_local_copies(ranked), local_copy_json);
  json["passes_error"] = find_passes_errors(ranked, run.context.gpu);
  json["groups"] = std::move(groups);
  json["cases"] = std::move(cases);
  return dumped(json);
}

}  // namespace readpath
