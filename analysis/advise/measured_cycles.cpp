#include <readpath/analysis/ranking.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/model/errors.hpp>
#include <readpath/model/indices.hpp>

#include "candidates.hpp"
#include "explanation.hpp"

namespace readpath {
namespace {

Candidate candidate_of(const CaseResult& result, const Profile& profile, const Gpu& gpu) {
  const Path path = parse_path(result.id.path);
  Candidate candidate{.path = path, .cycles = *result.cycles};
  if (profile.asked.pattern == Pattern::fixed || profile.asked.at_counter) {
    candidate = compiled_candidate(path, *result.cycles, profile);
  } else {
    Demand demand(profile, path);
    candidate.passes = result.passes.measured.value_or(
        result.passes.predicted.value_or(demand.passes * profile.loads));
    demand.passes = *candidate.passes / profile.loads;
    candidate.passes_measured = result.passes.measured.has_value();
    candidate.why = explain(profile, demand, gpu);
  }
  candidate.flags = result.flags;
  return candidate;
}

std::size_t warps_measured(Access access, const Gpu& gpu) {
  access.pattern = Pattern::random;  // as many as a trace gets, without listing them
  return Indices(access, static_cast<int>(gpu.sms)).warp_reads();
}

}  // namespace

void add_measured_cycles(Advice& advice, const Profile& profile, const Run& run,
                         const CaseId& table) {
  const Access& access = advice.question.access;
  const std::string group = table.group_name();
  std::string last_reason;
  for (const CaseResult& result : run.cases) {
    if (result.id.group_name() != group) continue;
    const Path path = parse_path(result.id.path);
    last_reason = result.reason;
    if (figure_of(result, Metric::cycles)) {
      advice.ranking.push_back(candidate_of(result, profile, run.context.gpu));
    } else if (result.status == Status::failed) {
      exclude(advice, path, name_of(path) + " FAILED: " + result.reason);
    } else if (table.get(key::kBytes) == access.bytes()) {
      exclude(advice, path, result.reason);
    }
  }
  if (advice.ranking.empty()) throw UnavailableError("no path could be measured: " + last_reason);
  if (access.pattern == Pattern::fixed) note_fixed(advice, table.get(key::kBytes));
  note_sampling(advice, warps_measured(profile.access, run.context.gpu), "The GPU read");
}

}  // namespace readpath
