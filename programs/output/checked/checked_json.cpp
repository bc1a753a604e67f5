#include "checked.hpp"
#include "document/json.hpp"

namespace readpath::programs {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json finding_json(const CheckFinding& finding) {
  Json copy;
  if (finding.copy) {
    copy = {{"number", finding.copy->number},
            {"bytes", finding.copy->bytes},
            {"managed", finding.copy->managed},
            {"among", std::max<std::uint64_t>(finding.copy->among, 1)}};
  }
  return {{"kind", finding.kind},
          {"copy", copy},
          {"kernel", text_or_null(finding.copy ? finding.copy->kernel : finding.kernel)}};
}

Json output_json(const CheckRecord& checked) {
  const Unseen& unseen = checked.unseen;
  return {{"copies", checked.output.copies},
          {"same", checked.output.same},
          {"varying", checked.output.varying},
          {"beyond_stop", checked.output.beyond},
          {"unseen",
           {{"in_graphs", unseen.in_graphs},
            {"unfinished", unseen.unfinished},
            {"managed", unseen.managed},
            {"mapped", unseen.mapped}}}};
}

Json time_json(const TimeChange& time) {
  return {{"before_ns", time.before_ns},
          {"after_ns", time.after_ns},
          {"added_copies_ns", time.feeds_ns},
          {"allowance_ns", time.allowance_ns},
          {"promised_ns", or_null(time.promised_ns)},
          {"scaled", time.scaled}};
}

}  // namespace

std::string checked_json(const CheckRecord& checked) {
  const auto kernel_json = [&](const KernelChange& kernel) -> Json {
    return {{"name", kernel.name},
            {"launches_before", checked.has_baseline ? Json(kernel.launches_before) : Json()},
            {"launches", kernel.launches_after},
            {"before_ns", checked.time ? Json(kernel.before_ns) : Json()},
            {"after_ns", kernel.after_ns}};
  };
  return dumped({{"verdict", checked.verdict()},
                 {"gpu", text_or_null(checked.gpu)},
                 {"program_exit", checked.program_exit},
                 {"stopped", checked.stopped},
                 {"runs", checked.runs},
                 {"failed_calls", checked.failed.count},
                 {"findings", array_of(checked.findings, finding_json)},
                 {"output", output_json(checked)},
                 {"time", checked.time ? time_json(*checked.time) : Json()},
                 {"kernels", array_of(checked.kernels, kernel_json)},
                 {"notes", checked_sentences(checked)}});
}

}  // namespace readpath::programs
