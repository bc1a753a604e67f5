// Into constant memory, where a warp takes a pass for each address.
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_constant {
namespace {

std::optional<Edit> edit(const Table& table) {
  if (table.space == Space::constant) return std::nullopt;
  if (table.space == Space::global || table.space == Space::local)
    return Edit{.home = StateSpace::constant};
  if (table.space != Space::pointer) return std::nullopt;
  return Edit{.file_scope = "__constant__ $type $copy[$entries];",
              .before_launch =
                  "cudaMemcpyToSymbolAsync($copy, $table, sizeof($copy), 0, "
                  "cudaMemcpyDeviceToDevice, $stream);",
              .table = "$copy"};
}

}  // namespace
}  // namespace to_constant

const Rewrite kToConstant = {to_constant::edit};

}  // namespace readpath::ptx
