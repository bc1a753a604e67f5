#include "constant_room.hpp"

namespace readpath::programs {
namespace {

// With the most that alignment can add.
std::int64_t padded(std::int64_t bytes) { return (bytes + 15) / 16 * 16; }

std::int64_t constant_bytes_of(const ptx::Module& module) {
  std::int64_t bytes = 0;
  for (const ptx::Variable& variable : module.variables) {
    if (variable.space == ptx::StateSpace::constant) bytes += padded(variable.bytes);
  }
  return bytes;
}

// Nothing is taken off for a table that leaves, since it may be kept for other kernels.
std::int64_t bytes_added(const Candidate& candidate, const ptx::Move& move) {
  const ptx::Table& table = candidate.kernel->tables[move.table];
  if (move.path == Path::texture) return padded(sizeof(std::uint64_t));
  const bool in_place =
      table.space == ptx::Space::constant ||
      (table.space == ptx::Space::argument && move.path == Path::constant_indexed);
  if (home_of(move.path) != Home::symbol || in_place) return 0;
  return padded(table.bytes.value_or(candidate.knowledge[move.table].bytes));
}

}  // namespace

bool fit_constant_memory(const std::vector<Candidate*>& candidates) {
  std::map<const ModuleCode*, std::int64_t> used;
  std::set<const ptx::Variable*> moved_symbols;
  for (Candidate* candidate : candidates) {
    KernelRecord& kernel = candidate->record;
    if (!kernel.moved) continue;
    const ptx::Module& module = candidate->code->module;
    std::int64_t& bytes =
        used.try_emplace(candidate->code, constant_bytes_of(module)).first->second;
    VariantRecord& variant = kernel.variants[*kernel.moved];
    for (const ptx::Move& move : variant.moves) {
      const ptx::Table& table = candidate->kernel->tables[move.table];
      const std::int64_t added = bytes_added(*candidate, move);
      const bool is_symbol = table.space == ptx::Space::global;
      if (added == 0 ||
          (is_symbol && !moved_symbols.insert(&module.variables[table.variable]).second))
        continue;
      bytes += added;
      if (bytes <= static_cast<std::int64_t>(kConstantBytes)) continue;
      variant.doubts.push_back({Doubt::constant_room, move.table});
      return false;
    }
  }
  return true;
}

}  // namespace readpath::programs
