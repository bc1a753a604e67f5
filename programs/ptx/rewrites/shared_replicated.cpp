// A copy in shared memory for each lane, in a bank of its own, so that no reads conflict.
#include <algorithm>

#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_shared_replicated {
namespace {

std::optional<Edit> edit(const Table& table) {
  const auto is_word = [](const Load& load) { return load.width >= 4; };
  if (!std::ranges::all_of(table.loads, is_word)) return std::nullopt;  // lanes would share banks
  const bool stays = table.space != Space::constant && table.space != Space::local;
  return Edit{.home = stays ? StateSpace::generic : StateSpace::global,
              .kernel_entry =
                  "__shared__ $type $copy[$entries][32];\n"
                  "for (unsigned i = $thread; i < $entries; i += $threads)\n"
                  "  for (unsigned k = 0; k < 32; ++k) $copy[i][($thread ^ k) % 32] = $table[i];\n"
                  "__syncthreads();",
              .entry = "$copy[$index][$thread % 32]"};
}

}  // namespace
}  // namespace to_shared_replicated

const Rewrite kToSharedReplicated = {to_shared_replicated::edit};

}  // namespace readpath::ptx
