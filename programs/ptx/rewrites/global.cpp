// Global memory, through plain loads.
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_global {
namespace {

std::optional<Edit> edit(const Table& table) {
  if (table.space != Space::constant && table.space != Space::local) return std::nullopt;
  return Edit{.home = StateSpace::global};
}

}  // namespace
}  // namespace to_global

const Rewrite kToGlobal = {to_global::edit};

}  // namespace readpath::ptx
