// Version 0.2.0 saved sentences. They are kept as they are, and the moves are read back from them.
#include "released.hpp"

#include <readpath/model/vocabulary.hpp>

#include "words.hpp"

namespace readpath::programs {
namespace {

// Its writer left null for what was not known.
template <class Value>
Value field(const nlohmann::json& object, const char* name, Value absent = {}) {
  return object.contains(name) && !object[name].is_null() ? object[name].get<Value>() : absent;
}

std::vector<nlohmann::json> items(const nlohmann::json& object, const char* name) {
  return field<std::vector<nlohmann::json>>(object, name);
}

TableRecord released_table(const nlohmann::json& saved) {
  const auto name = field<std::string>(saved, "name");
  TableRecord table{.name = name, .label = name, .bytes = field<std::int64_t>(saved, "bytes")};
  for (const ptx::Space space : {ptx::Space::constant, ptx::Space::global, ptx::Space::argument,
                                 ptx::Space::pointer, ptx::Space::local}) {
    if (field<std::string>(saved, "home") == where_is({.space = space})) table.space = space;
  }
  if (const auto reason = field<std::string>(saved, "reason"); !reason.empty()) {
    table.left_out = {LeftOut::worded, reason};
  }
  for (const nlohmann::json& line : items(saved, "lines")) {
    // It saved absolute paths, which are not to be shown.
    const std::filesystem::path file = field<std::string>(line, "file");
    table.loads.push_back({file.is_absolute() ? file.filename() : file,
                           field<std::uint32_t>(line, "line"), field<std::uint64_t>(line, "reads"),
                           field<double>(line, "distinct_addresses"),
                           field<double>(line, "passes")});
    table.surveyed |= table.loads.back().reads > 0;
  }
  return table;
}

// "a, b and c", in which a name may hold a comma too.
std::vector<std::size_t> tables_named(std::string_view list, std::vector<TableRecord>& tables) {
  std::vector<std::size_t> found;
  while (!list.empty()) {
    auto table = std::ranges::find_if(tables, [&](const TableRecord& one) {
      const std::string_view rest = list.substr(std::min(one.label.size(), list.size()));
      return !one.label.empty() && list.starts_with(one.label) &&
             (rest.empty() || rest.starts_with(", ") || rest.starts_with(" and "));
    });
    if (table == tables.end()) {  // it did not list streamed inputs
      table = tables.insert(table, {std::string(list), std::string(list)});
      table->streamed = true;
    }
    found.push_back(table - tables.begin());
    list.remove_prefix(table->label.size());
    if (!list.empty()) list.remove_prefix(list.find(' ', 1) + 1);  // the comma, or the word
  }
  return found;
}

// "a and b to shared, c to ldg".
std::vector<ptx::Move> moves_named(const std::string& words, std::vector<TableRecord>& tables) {
  std::vector<ptx::Move> moves;
  for (std::size_t start = 0, at = 0; (at = words.find(" to ", at)) != std::string::npos; ++at) {
    const std::size_t end = std::min(words.find(',', at), words.size());
    const auto path = find_path(words.substr(at + 4, end - at - 4));
    if (!path || at < start) continue;
    for (const std::size_t table : tables_named(words.substr(start, at - start), tables)) {
      moves.push_back({table, *path});
    }
    start = end + 2;
  }
  return moves;
}

void add_released_variant(KernelRecord& kernel, const nlohmann::json& saved) {
  const std::string status = saved.at("status");
  const nlohmann::json time = field(saved, "time_ns", nlohmann::json::object());
  const VariantRecord variant{
      .moves = moves_named(field<std::string>(saved, "moves"), kernel.tables),
      .standing = {status == "failed"               ? Standing::failed
                   : status == "unsupported"        ? Standing::unsupported
                   : field<bool>(saved, "verified") ? Standing::ok
                                                    : Standing::unchecked,
                   0, field<std::string>(saved, "reason")},
      .time_ns = {field<double>(time, "median"), field<double>(time, "low"),
                  field<double>(time, "high")},
      .flags = field<std::vector<std::string>>(saved, "flags")};
  if (field<bool>(saved, "advised")) {
    kernel.verdict = variant.moves.empty() ? Verdict::leave : Verdict::move;
    if (!variant.moves.empty()) kernel.moved = kernel.variants.size();
  }
  kernel.variants.push_back(variant);
}

KernelRecord released_kernel(const nlohmann::json& saved) {
  const auto name = field<std::string>(saved, "name");
  KernelRecord kernel{.name = name,
                      .mangled = name,
                      .demangled = name,
                      .launch_count = field<std::uint64_t>(saved, "launches"),
                      .launches = {{field<std::uint64_t>(saved, "launch")}},
                      .edit = field<std::string>(saved, "edit"),
                      .saved_verdict = field<std::string>(saved, "verdict"),
                      .saved_conditions = field<std::vector<std::string>>(saved, "depends_on")};
  if (const double share = field(saved, "time_share", -1.0); share >= 0) kernel.time_share = share;
  for (const nlohmann::json& table : items(saved, "tables")) {
    kernel.tables.push_back(released_table(table));
  }
  for (const nlohmann::json& variant : items(saved, "variants"))
    add_released_variant(kernel, variant);
  for (const nlohmann::json& warning : items(saved, "warnings")) {
    kernel.warnings.push_back({Warning::worded, warning});
  }
  return kernel;
}

}  // namespace

Record released_record(const nlohmann::json& tried) {
  Record record{.launched = true, .saved_notes = field<std::vector<std::string>>(tried, "notes")};
  for (const nlohmann::json& kernel : items(tried, "kernels")) {
    record.kernels.push_back(released_kernel(kernel));
  }
  return record;
}

}  // namespace readpath::programs
