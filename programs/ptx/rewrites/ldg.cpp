// Global memory, through the read-only load.
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_ldg {
namespace {

bool is_already(const Table& table, const Load& load) {
  return is_in_global_memory(table) && load.read_only;
}

void lay_out(Layout& layout, const Planning& planning) {
  pack_in_global(layout, planning);
  require_contents(layout, planning);
  require_no_earlier_writer(layout, planning);
}

void read(LoadWriter& load) { load.read_global("global.nc"); }

std::optional<Edit> edit(const Table& table) {
  if (table.space == Space::argument) return std::nullopt;  // a struct has no __ldg
  Edit edit = edit_of_global_home(table);
  edit.entry = "__ldg(&$read)";
  return edit;
}

}  // namespace
}  // namespace to_ldg

const Rewrite kToLdg = {to_ldg::is_already, to_ldg::lay_out, nothing_to_prepare, to_ldg::read,
                        to_ldg::edit};

}  // namespace readpath::ptx
