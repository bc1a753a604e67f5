// Into constant memory, where a warp takes a pass for each address.
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_constant {
namespace {

bool is_already(const Table& table, const Load&) { return table.space == Space::constant; }

void lay_out(Layout& layout, const Planning& planning) {
  pack_in_constant(layout, planning);
  require_contents(layout, planning);
}

void read(LoadWriter& load) {
  load.find_in_home();
  load.read("const", "%rpd0", load.rest);
}

std::optional<Edit> edit(const Table& table) {
  if (table.space == Space::constant) return std::nullopt;
  return edit_of_home(table, StateSpace::constant);
}

}  // namespace
}  // namespace to_constant

const Rewrite kToConstant = {to_constant::is_already, to_constant::lay_out, nothing_to_prepare,
                             to_constant::read, to_constant::edit};

}  // namespace readpath::ptx
