#include <readpath/model/result_file.hpp>

#include "document/json.hpp"
#include "programs/plan/report.hpp"
#include "programs/scan/scan.hpp"

// Members under their own names, in both directions.
#define READPATH_PACKED(Type, ...)                                             \
  READPATH_JSON(Type, __VA_ARGS__)                                             \
  inline void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }

namespace readpath {

inline void from_json(const Json& json, Estimate& estimate) {
  estimate = {json.at("median"), json.at("low"), json.at("high")};
}

namespace ptx {
READPATH_PACKED(Move, table, path)
}

namespace tryout {

READPATH_PACKED(LineReads, file, line, reads, distinct_addresses, passes)
READPATH_PACKED(TableReport, name, label, space, bytes, first, surveyed, in_bounds, streamed, reads,
                loads, reason, trace, trace_element_bytes)
READPATH_PACKED(Variant, moves, status, reason, time_ns, flags)
READPATH_PACKED(KernelReport, name, launches, launch, time_share, tables, variants, machine_code_ns,
                tolerance, best, reason, edit, depends_on, warnings)

namespace {

// An empty text, and a figure of 0, stand for what is not known.
template <class Value>
Json known(const Value& value) {
  return value == Value{} ? Json() : Json(value);
}

Json time_json(const Estimate& time) { return time.median > 0 ? Json(time) : Json(); }

Json table_json(const TableReport& table) {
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
          {"space", name_of(table.space)},
          {"bytes", known(table.bytes)},
          {"streamed", table.streamed},
          {"loads", array_of(table.loads, line_json)},
          {"reason", known(table.reason)},
          {"trace", table.trace.empty() ? Json() : trace}};
}

Json kernel_json(const KernelReport& kernel) {
  const auto moves_json = [&kernel](const Variant& variant) {
    Json moves = Json::object();
    for (const ptx::Move& move : variant.moves)
      moves[kernel.tables[move.table].name] = name_of(move.path);
    return moves;
  };
  const auto variant_json = [&](const Variant& variant) {
    const bool timed = variant.time_ns.median > 0 && kernel.variants[0].time_ns.median > 0;
    return Json{{"moves", moves_json(variant)},
                {"status", std::array{"ok", "unchecked", "unsupported",
                                      "failed"}[static_cast<int>(variant.status)]},
                {"reason", known(variant.reason)},
                {"time_ns", time_json(variant.time_ns)},
                {"speedup", timed ? Json(kernel.speedup(variant)) : Json()},
                {"flags", variant.flags}};
  };
  Json best;
  if (kernel.best >= 0) {
    best = {{"moves", moves_json(kernel.variants[kernel.best])},
            {"speedup", kernel.speedup(kernel.variants[kernel.best])},
            {"edit", known(kernel.edit)},
            {"depends_on", kernel.depends_on}};
  }
  return {{"name", kernel.name},
          {"demangled", ptx::demangle(kernel.name)},
          {"time_share", kernel.time_share < 0 ? Json() : Json(kernel.time_share)},
          {"launches", known(kernel.launches)},
          {"launch", known(kernel.launch)},
          {"tables", array_of(kernel.tables, table_json)},
          {"variants", array_of(kernel.variants, variant_json)},
          {"machine_code_ns", time_json(kernel.machine_code_ns)},
          {"tolerance", known(kernel.tolerance)},
          {"best", best},
          {"reason", known(kernel.reason)},
          {"warnings", kernel.warnings}};
}

}  // namespace

std::string report_json(const Report& report) {
  return dumped({{"gpu", report.gpu},
                 {"program_exit", report.program_exit},
                 {"kernels", array_of(report.kernels, kernel_json)},
                 {"notes", report.notes}});
}

std::string pack(const Tried& tried) {
  return dumped({{"kernel", tried.kernel},
                 {"run", tried.run.cases.empty() ? "" : readpath::to_json(tried.run)}},
                -1);
}

Tried unpack(const std::string& packed) {
  const Json json = Json::parse(packed);
  const std::string run = json.at("run");
  return {json.at("kernel"), run.empty() ? Run{} : parse_run(run, "the replay")};
}

}  // namespace tryout
}  // namespace readpath
