// Each block copies the table to shared memory, and reads it there.
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_shared {
namespace {

std::optional<Edit> edit(const Table& table) {
  const bool stays = table.space != Space::constant && table.space != Space::local;
  return Edit{.home = stays ? StateSpace::generic : StateSpace::global,
              .kernel_entry =
                  "__shared__ $type $copy[$entries];\n"
                  "for (unsigned i = $thread; i < $entries; i += $threads) $copy[i] = $table[i];\n"
                  "__syncthreads();",
              .table = "$copy"};
}

}  // namespace
}  // namespace to_shared

const Rewrite kToShared = {to_shared::edit};

}  // namespace readpath::ptx
