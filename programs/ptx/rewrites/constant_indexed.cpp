// Constant memory, read past the small cache that uniform loads go through.
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_constant_indexed {
namespace {

std::optional<Edit> edit(const Table& table) {
  if (table.space == Space::argument || table.space == Space::pointer) return std::nullopt;
  return Edit{.home = table.space == Space::constant ? StateSpace::generic : StateSpace::constant,
              .entry = "$table[$index + (threadIdx.x >= blockDim.x) * 16]"};
}

}  // namespace
}  // namespace to_constant_indexed

const Rewrite kToConstantIndexed = {to_constant_indexed::edit};

}  // namespace readpath::ptx
