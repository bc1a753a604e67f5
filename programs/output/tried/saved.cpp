// The record in a result file: each member under its own name, and each kind by its name.
#include <fmt/format.h>

#include <readpath/model/errors.hpp>
#include <readpath/model/vocabulary.hpp>

#include "document/json.hpp"
#include "programs/capture/format/record_json.hpp"
#include "released.hpp"
#include "tried.hpp"

namespace readpath {

READPATH_RECORD(Estimate, median, low, high)

namespace ptx {

NLOHMANN_JSON_SERIALIZE_ENUM(Space, {{Space::constant, "constant"},
                                     {Space::global, "global"},
                                     {Space::argument, "argument"},
                                     {Space::pointer, "pointer"},
                                     {Space::local, "local"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Language, {{Language::cuda, "cuda"},
                                        {Language::numba, "numba"},
                                        {Language::triton, "triton"},
                                        {Language::torch_compile, "torch_compile"},
                                        {Language::jax, "jax"}})

inline void to_json(nlohmann::json& json, const Move& move) {
  json = {{"table", move.table}, {"path", readpath::name_of(move.path)}, {"bulk", move.bulk}};
}
inline void from_json(const nlohmann::json& json, Move& move) {
  const auto path = find_path(json.at("path").get<std::string>());
  if (!path) throw std::runtime_error("a move has an unknown path");
  move = {json.at("table"), *path, json.value("bulk", false)};
}

inline void to_json(nlohmann::json& json, const LocalObject::Cause& cause) {
  json = name_of(cause);
}
inline void from_json(const nlohmann::json& json, LocalObject::Cause& cause) {
  const auto* name = std::ranges::find(kCauseNames, json.get<std::string>());
  if (name == kCauseNames.end()) throw std::runtime_error("a copy has an unknown cause");
  cause = static_cast<LocalObject::Cause>(name - kCauseNames.begin());
}
READPATH_RECORD(LocalObject, cause, name, bytes, line, source, argument, grid_constant)

}  // namespace ptx

namespace programs {

READPATH_RECORD(LineReads, file, line, reads, distinct_addresses, passes)
READPATH_RECORD(LeftOut, kind, detail)
READPATH_RECORD(TableRecord, name, label, in_source, space, bytes, first, surveyed, streamed, reads,
                loads, past_end, left_out, trace, trace_element_bytes)
READPATH_RECORD(CopyRecord, local, file)
READPATH_RECORD(Standing, kind, amount, detail)
READPATH_RECORD(Doubt, kind, table, detail, assumption)
READPATH_RECORD(VariantRecord, moves, standing, time_ns, saving_ns, flags, doubts, cure)
READPATH_RECORD(LaunchRecord, number, shape, count, time_ns, cold)
READPATH_RECORD(Warning, kind, detail, first, second)
READPATH_RECORD(KernelRecord, name, mangled, demangled, launch_count, time_ns, time_share, launches,
                tables, variants, machine_code_ns, tolerance, warnings, verdict, obstacle, moved,
                faster, kept_both, assumptions, diff, edit, hidden_by, proof, copies, copy_ns,
                uncured_by, language)
READPATH_RECORD(Record, program, program_exit, stopped, kept, time_ns, saving_ns, patch_saving_ns,
                changes, diff, kernels, launched, faults, missing_parser)

namespace {

constexpr int kForm = 2;  // version 0.2.0's has no number

// The words follow these without looking.
bool has_sound_indices(const KernelRecord& kernel) {
  const auto is_table = [&](std::size_t table) { return table < kernel.tables.size(); };
  const auto is_sound = [&](const VariantRecord& variant) {
    return std::ranges::all_of(variant.moves, is_table, &ptx::Move::table) &&
           std::ranges::all_of(variant.doubts, [&](const Doubt& doubt) {
             return !doubt.is_about_table() || is_table(doubt.table);
           });
  };
  const bool names_variants = kernel.verdict != Verdict::none || kernel.moved || kernel.faster;
  return std::ranges::all_of(kernel.variants, is_sound) &&
         std::ranges::all_of(kernel.kept_both, is_table) &&
         (!names_variants ||
          std::max(kernel.moved.value_or(0), kernel.faster.value_or(0)) < kernel.variants.size());
}

}  // namespace

JsonText saved_form(const Record& record) {
  nlohmann::json json = record;
  json["form"] = kForm;
  return {json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)};
}

Record record_in(const Run& run, const std::string& source) try {
  const nlohmann::json json = nlohmann::json::parse(run.context.tried.text);
  if (json.value("form", 1) > kForm)
    throw std::runtime_error("it is of a later version; update readpath");
  Record record = json.contains("form") ? json.get<Record>() : released_record(json);
  if (!std::ranges::all_of(record.kernels, has_sound_indices)) {
    throw std::runtime_error("a kernel names a table or a variant that it lacks");
  }
  record.gpu = run.context.gpu.name;
  return record;
} catch (const nlohmann::json::exception& error) {
  const std::string_view what = error.what();
  throw InputError(
      fmt::format("{}: context.readpath.tried:{}", source, what.substr(what.find(']') + 1)));
} catch (const std::runtime_error& error) {
  throw InputError(fmt::format("{}: context.readpath.tried: {}", source, error.what()));
}

}  // namespace programs
}  // namespace readpath
