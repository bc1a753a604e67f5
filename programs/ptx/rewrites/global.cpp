// Global memory, through plain loads.
#include "programs/ptx/binaries/mangling.hpp"
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_global {
namespace {

bool is_already(const Table& table, const Load& load) {
  return is_in_global_memory(table) && !load.read_only;
}

void lay_out(Layout& layout, const Planning& planning) {
  pack_in_global(layout, planning);
  require_contents(layout, planning);
}

// Numba reads a device array that it captures by generic loads, which are a little slower.
void read(LoadWriter& load) {
  load.read_global(is_captured_array(load.layout.parts[0].table->name) ? "" : "global");
}

std::optional<Edit> edit(const Table& table) {
  if (table.space == Space::argument) return edit_of_home(table, StateSpace::global);
  Edit edit = edit_of_global_home(table);
  if (edit.home == StateSpace::generic) edit.entry = "__ldca(&$read)";
  return edit;
}

}  // namespace
}  // namespace to_global

const Rewrite kToGlobal = {to_global::is_already, to_global::lay_out, nothing_to_prepare,
                           to_global::read, to_global::edit};

}  // namespace readpath::ptx
