#include "document/json.hpp"

#include "answers.hpp"
#include "copies.hpp"
#include "tried.hpp"
#include "words.hpp"

namespace readpath::programs {
namespace {

// An empty text, and a figure of 0, stand for what is not known.
template <class Value>
Json known(const Value& value) {
  return value == Value{} ? Json() : Json(value);
}

Json time_json(const Estimate& time) { return time.median > 0 ? Json(time) : Json(); }

Json table_json(const TableRecord& table) {
  const auto line_json = [&table](const LineReads& line) {
    return Json{{"file", known(line.file)},
                {"line", known(line.line)},
                {"reads", table.surveyed ? Json(line.reads) : Json()},
                {"distinct_addresses", known(line.distinct_addresses)},
                {"passes", known(line.passes)}};
  };
  const Json trace = {{"file", table.trace}, {"element_bytes", table.trace_element_bytes}};
  return {{"name", table.name},
          {"label", table.label},
          {"source_name", name_of(table)},
          {"space", ptx::name_of(table.space)},
          {"bytes", known(table.bytes)},
          {"streamed", table.streamed},
          {"loads", array_of(table.loads, line_json)},
          {"reason", known(reason_of(table))},
          {"trace", table.trace.empty() ? Json() : trace}};
}

Json launch_json(const LaunchRecord& launch) {
  return {{"launch", launch.number},      {"grid", launch.shape.grid},
          {"block", launch.shape.block},  {"shared_bytes", launch.shape.shared_bytes},
          {"count", known(launch.count)}, {"time_ns", known(launch.time_ns)},
          {"cold", launch.cold}};
}

Json moves_json(const KernelRecord& kernel, const VariantRecord& variant) {
  Json moves = Json::object();
  for (const auto& [table, path, bulk] : variant.moves) {
    moves[kernel.tables[table].name] = readpath::name_of(path);
  }
  for (const CopyRecord& copy : kernel.copies) {
    if (!variant.cure.empty()) moves[copy.local.name] = "in_place";
  }
  return moves;
}

Json bulk_json(const KernelRecord& kernel, const VariantRecord& variant) {
  Json tables = Json::array();
  for (const ptx::Move& move : variant.moves) {
    if (move.bulk) tables.push_back(kernel.tables[move.table].name);
  }
  return tables;
}

Json copy_json(const CopyRecord& copy) {
  return {{"name", copy.local.name},
          {"of", copied_in_words(copy)},
          {"cause", name_of(copy.local.cause)},
          {"bytes", copy.local.bytes},
          {"file", known(copy.file)},
          {"line", known(copy.local.line)},
          {"cure", advice_on(copy.local, copy.local.source).cure}};
}

Json variant_json(const KernelRecord& kernel, const VariantRecord& variant) {
  const Standing& standing = variant.standing;
  const bool timed = variant.time_ns.median > 0 && kernel.variants[0].time_ns.median > 0;
  return {{"moves", moves_json(kernel, variant)},
          {"bulk", bulk_json(kernel, variant)},
          {"cure", variant.cure},
          {"status", standing.kind == Standing::ok ? "ok"
                     : standing.runs()             ? "unchecked"
                     : standing.has_failed()       ? "failed"
                                                   : "unsupported"},
          {"reason", known(reason_of(standing, kernel.tolerance))},
          {"time_ns", time_json(variant.time_ns)},
          {"speedup", timed ? Json(kernel.speedup(variant)) : Json()},
          {"flags", variant.flags}};
}

Json best_json(const KernelRecord& kernel) {
  if (kernel.verdict == Verdict::none) return {};
  const bool asks = kernel.verdict == Verdict::ask;
  Json faster;
  if (kernel.faster) {
    const VariantRecord& variant = kernel.variants[*kernel.faster];
    faster = {{"moves", moves_json(kernel, variant)},
              {"bulk", bulk_json(kernel, variant)},
              {"speedup", kernel.speedup(variant)},
              {"question", question_on_faster(kernel)},
              {"assume", answers_of(kernel)}};
  }
  const VariantRecord& advised = kernel.variants[kernel.moved.value_or(0)];
  return {{"verdict", kernel.verdict},
          {"moves", moves_json(kernel, advised)},
          {"bulk", bulk_json(kernel, advised)},
          {"speedup", !asks           ? Json(kernel.speedup(advised))
                      : kernel.faster ? faster["speedup"]
                                      : Json()},
          {"edit", known(kernel.diff + kernel.edit)},
          {"patched", !kernel.diff.empty() && kernel.edit.empty()},
          {"proof", kernel.proof},
          {"depends_on", conditions_of(kernel)},
          {"question", asks ? Json(question_of(kernel)) : Json()},
          {"assume", asks ? Json(answers_of(kernel)) : Json::array()},
          {"faster", faster}};
}

Json kernel_json(const KernelRecord& kernel) {
  return {
      {"name", kernel.mangled},
      {"demangled", kernel.demangled},
      {"time_share", or_null(kernel.time_share)},
      {"launches", known(kernel.launch_count)},
      {"launch", kernel.launches.empty() ? Json() : Json(kernel.launches[0].number)},
      {"replayed", array_of(kernel.launches, launch_json)},
      {"tables", array_of(kernel.tables, table_json)},
      {"copies", array_of(kernel.copies, copy_json)},
      {"copy_ns", or_null(kernel.copy_ns)},
      {"variants", array_of(kernel.variants,
                            [&](const VariantRecord& one) { return variant_json(kernel, one); })},
      {"machine_code_ns", time_json(kernel.machine_code_ns)},
      {"tolerance", known(kernel.tolerance)},
      {"best", best_json(kernel)},
      {"reason", known(reason_of(kernel))},
      {"warnings", array_of(kernel.warnings, sentence_of)}};
}

}  // namespace

std::string tried_json(const Record& record) {
  const auto less = [&](double saving_ns) {
    return record.time_ns > 0 ? Json(record.time_ns - saving_ns) : Json();
  };
  return dumped({{"gpu", record.gpu},
                 {"program_exit", record.program_exit},
                 {"stopped", record.stopped},
                 {"time_ns", known(record.time_ns)},
                 {"predicted_ns", less(record.saving_ns)},
                 {"predicted_patch_ns", less(record.patch_saving_ns)},
                 {"changes", record.changes},
                 {"unexamined_share", record.unexamined_share()},
                 {"patch", record.diff},
                 {"kernels", array_of(record.kernels, kernel_json)},
                 {"notes", tried_notes(record)}});
}

}  // namespace readpath::programs
