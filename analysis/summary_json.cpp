#include <readpath/analysis/ranking.hpp>
#include <readpath/analysis/summary.hpp>

#include "json.hpp"

namespace readpath {
namespace {

Json case_json(const Group& group, const Member& member) {
  const CaseResult& result = *member.result;
  const bool ok = result.status == Status::ok;
  return {{"name", result.id.name()},
          {"group", group.id.name()},
          {"contender", result.id.contender()},
          {"status", ok                                ? "ok"
                     : result.status == Status::failed ? "failed"
                                                       : "unsupported"},
          {"reason", ok ? Json() : Json(result.reason)},
          {"verified", result.verified},
          {"flags", result.flags},
          {"rank", member.rank == 0 ? Json() : Json(member.rank)},
          {"cycles", or_null(result.cycles)},
          {"time_ns", or_null(result.time_ns)},
          {"passes",
           {{"predicted", or_null(result.passes.predicted)},
            {"measured", or_null(result.passes.measured)}}}};
}

}  // namespace

std::string summary_json(const Run& run, const std::string& file, bool recorded) {
  Json groups = Json::array();
  Json cases = Json::array();
  const std::vector<Group> ranked = group_cases(run);
  for (const Group& group : ranked) {
    groups.push_back({{"name", group.id.name()},
                      {"figure", name_of(metric_of(group.id.suite))},
                      {"winners", group.winners()},
                      {"firm", group.firm}});
    for (const Member& member : group.members) cases.push_back(case_json(group, member));
  }
  Json json = machine_json(run.context);
  json["file"] = file;
  json["recorded"] = recorded;
  json["groups"] = std::move(groups);
  json["cases"] = std::move(cases);
  return dumped(json);
}

}  // namespace readpath
