#include <readpath/analysis/claims.hpp>
#include <readpath/analysis/ranking.hpp>

#include "document/json.hpp"
#include "findings/run_notes.hpp"
#include "presentation.hpp"

namespace readpath {
namespace {

Json figures_json(const Claim& claim, const Run& run) {
  Json figures = Json::object();
  for (const CaseResult* result : claim.cases) {
    const Metric metric = metric_of(result->id, run);
    figures[result->id.name()] = {{name_of(metric), or_null(figure_of(*result, metric))},
                                  {"passes", result->passes.measured},
                                  {"details", result->details}};
  }
  return figures;
}

Json probe_json(const CompileProbe* probe) {
  return {{"id", probe->id},
          {"toolkit", probe->toolkit},
          {"passed", probe->passed},
          {"detail", probe->detail}};
}

Json claim_json(const Claim& claim, const Run& run) {
  return {{"id", claim.id},
          {"statement", claim.statement},
          {"verdict", name_of(claim.verdict)},
          {"evidence", claim.evidence},
          {"command", claim.command},
          {"cases", array_of(claim.cases, [](const CaseResult* one) { return one->id.name(); })},
          {"figures", figures_json(claim, run)},
          {"probes", array_of(claim.probes, probe_json)}};
}

}  // namespace

std::string claims_json(const Run& run, const std::string& file, bool recorded) {
  Json json = {{"file", file}, {"recorded", recorded}};
  json.update(machine_json(run.context));
  json["notes"] = caveats_of(run);
  for (const std::string& note : claims::assumptions_on(run)) json["notes"].push_back(note);
  json["claims"] =
      array_of(judge_claims(run), [&](const Claim& claim) { return claim_json(claim, run); });
  return dumped(json);
}

}  // namespace readpath
