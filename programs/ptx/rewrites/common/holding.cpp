#include "programs/ptx/rewrites/common/holding.hpp"

#include <algorithm>

namespace readpath::ptx {
namespace {

// Then it is in no loop.
bool comes_before_all_labels(const Module& module, Site site) {
  const std::vector<Statement>& body = module.functions[site.function].body;
  return std::none_of(body.begin(), body.begin() + site.statement,
                      [](const Statement& one) { return one.kind == Statement::label; });
}

const char* why_not_held(const Layout& layout, const Planning& planning) {
  const Table& table = *layout.parts[0].table;
  const auto in_kernel = [&](const Load& load) {
    return load.site.function == planning.kernel.function;
  };
  if (table.space == Space::argument) return "it is an argument";
  if (!held_of(table))
    return "the code does not show it to be 32 entries or fewer, of up to 4 bytes";
  if (layout.parts.size() > 1) return "a load chooses between it and another table";
  if (!std::ranges::all_of(table.loads, in_kernel))
    return "a function that is not inlined reads it";
  if (std::ranges::count(table.loads, Index::per_lane, &Load::index) == 0) {
    return "all lanes read the same entry";
  }
  if (is_in_global_memory(table) && table.loads.size() == 1 &&
      comes_before_all_labels(planning.module, table.loads[0].site)) {
    return "a thread reads it once, which is what holding it costs";
  }
  return nullptr;
}

}  // namespace

std::optional<Held> held_of(const Table& table) {
  if (table.loads.empty() || table.space == Space::argument) return std::nullopt;
  const int width = table.loads[0].width;
  const auto is_alike = [&](const Load& load) { return load.width == width; };
  if (width == 0 || width > 4 || !std::ranges::all_of(table.loads, is_alike)) return std::nullopt;
  std::int64_t bytes = table.bytes.value_or(0);
  if (table.space == Space::pointer) {
    const std::optional<Range> read = proven_bytes(table);
    bytes = read && read->low == 0 ? read->high + 1 : 0;
  }
  if (bytes == 0 || bytes % width != 0 || bytes / width > kWarpSize) return std::nullopt;
  return Held{static_cast<int>(bytes / width), width};
}

Held pack_for_holding(Layout& layout, const Planning& planning) {
  if (const char* reason = why_not_held(layout, planning)) throw Refusal{Refusal::unsuited, reason};
  pack_for_staging(layout, planning);
  require_no_earlier_writer(layout, planning);
  const Part& part = layout.parts[0];
  const Held held = held_of(*part.table).value();
  if (part.first > 0 || part.first + part.bytes < held.bytes()) {
    throw Refusal{Refusal::unsafe, "it is shorter than its indices allow"};
  }
  return held;
}

void find_first_entry(Snippet& out, const Rewriting& rewriting, const Part& part,
                      std::string_view result) {
  if (!part.home.empty()) return out.add("mov.u64 {}, {}", result, part.home);
  load_pointer(out, rewriting, *part.table, result);
}

void find_offset_in_held(LoadWriter& load) {
  load.find_offset();
  load.rest += load.layout.parts[0].first;
  load.add_rest();
}

std::string storage_of_held(const Table& table, const Held& held, std::string_view declaration) {
  if (table.space == Space::pointer) return std::string(declaration);
  return fmt::format("{}\nstatic_assert(sizeof($home) == {});", declaration, held.bytes());
}

}  // namespace readpath::ptx
