#include <readpath/analysis/advice.hpp>
#include <readpath/analysis/snippet.hpp>

#include "document/json.hpp"

namespace readpath {
namespace {

const char* source_name(bool measured) { return measured ? "measured" : "predicted"; }

Json candidate_json(const Candidate& one) {
  Json json = {{"path", name_of(one.path)},
               {"cycles", one.cycles.median},
               {"passes", or_null(one.passes)},
               {"rank", one.rank},
               {"loss", one.loss},
               {"passes_source", one.passes ? Json(source_name(one.passes_measured)) : Json()},
               {"flags", one.flags},
               {"why", one.why},
               {"instructions", one.instructions},
               {"passed_over", one.passed_over}};
  if (one.occupancy) {
    json["blocks_per_sm"] = one.occupancy->blocks_per_sm;
    json["waves"] = one.occupancy->waves;
  }
  if (one.cost) {
    json["reads_ns"] = one.cost->reads;
    json["staging_ns"] = one.cost->staging;
    json["upload_ns"] = one.cost->upload;
    json["total_ns"] = one.cost->total();
    json["least_total_ns"] = one.least_cost->total();
  }
  return json;
}

Json launch_json(const Advice& advice) {
  const Question& question = advice.question;
  Json json = {{"threads", or_null(question.threads)}, {"block", question.access.block}};
  if (question.by_total()) {
    json["reads_per_thread"] = question.reads();
    json["launches_per_update"] = or_null(question.launches_per_update);
    json["bare_ns"] = advice.bare_ns;
    json["dependent"] = question.dependent;
    json["shared_budget"] = question.shared_budget.value_or(0);
    json["reads_source"] = source_name(advice.totals_measured);
    json["staging_source"] = source_name(advice.totals_measured);
    json["upload_source"] = source_name(advice.upload_measured);
  }
  return json;
}

}  // namespace

std::string advice_json(const Advice& advice, const std::string& origin) {
  const Question& question = advice.question;
  const auto exclusion_json = [](const Exclusion& one) {
    return Json{{"path", name_of(one.path)}, {"reason", one.reason}};
  };
  Json payback;
  if (advice.payback) {
    payback = {{"path", name_of(advice.payback->path)},
               {"reads_per_thread", or_null(advice.payback->reads_per_thread)}};
  }
  Json pairs;
  if (advice.pairs) {
    pairs = {{"path", name_of(advice.pairs->path)}, {"speedup", advice.pairs->speedup}};
  }
  return dumped({{"source", source_name(advice.measured)},
                 {"gpu", advice.context.gpu.name},
                 {"from", advice.measured ? Json() : Json(origin)},
                 {"ranked_by", question.by_total() ? "total_ns" : "cycles"},
                 {"ranking", array_of(advice.ranking, candidate_json)},
                 {"excluded", array_of(advice.excluded, exclusion_json)},
                 {"winner", name_of(advice.winner)},
                 {"launch", launch_json(advice)},
                 {"break_even", payback},
                 {"pairs", pairs},
                 {"warnings", advice.warnings},
                 {"notes", advice.notes},
                 {"snippet", snippet(advice.winner, question)},
                 {"snippet_plain", plain_snippet(advice.winner, question, advice.context.gpu)}});
}

}  // namespace readpath
