// Global memory, through the read-only load.
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_ldg {
namespace {

std::optional<Edit> edit(const Table& table) {
  if (table.space == Space::argument) return std::nullopt;
  const bool stays = table.space == Space::global || table.space == Space::pointer;
  return Edit{.home = stays ? StateSpace::generic : StateSpace::global,
              .entry = "__ldg(&$table[$index])"};
}

}  // namespace
}  // namespace to_ldg

const Rewrite kToLdg = {to_ldg::edit};

}  // namespace readpath::ptx
