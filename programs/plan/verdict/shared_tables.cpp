#include "shared_tables.hpp"

#include <cmath>

#include <readpath/analysis/ranking.hpp>

#include "doubts.hpp"
#include "programs/ptx/binaries/mangling.hpp"

namespace readpath::programs {
namespace {

// What a kernel that was not priced may lose, as a multiple of its time. A read at a fixed index
// costs up to four times as much outside constant memory, and a scattered one 32 times inside.
constexpr double kWorstLossInGlobal = 3;
constexpr double kWorstLossInConstant = 31;

std::optional<Path> path_chosen_for(const Reader& reader) {
  const KernelRecord& kernel = reader.candidate->record;
  if (!kernel.moved) return std::nullopt;
  const std::vector<ptx::Move>& moves = kernel.variants[*kernel.moved].moves;
  const auto move = std::ranges::find(moves, reader.table, &ptx::Move::table);
  return move == moves.end() ? std::nullopt : std::optional(move->path);
}

// Each mention of an array has a symbol of its own in Numba, and a patch changes only the mentions
// that the mover runs.
bool is_reached_by(const Reader& mover, const Reader& reader) {
  const TableRecord& table = reader.candidate->record.tables[reader.table];
  if (!ptx::is_captured_array(table.name)) return true;
  for (const TableRecord& its : reader.candidate->record.tables) {
    for (const TableRecord& moved : mover.candidate->record.tables) {
      if (its.label == table.label && ptx::mention_in(its.name) == ptx::mention_in(moved.name))
        return true;
    }
  }
  return false;
}

void add_bystander(Redeclaration& change, const Reader& reader, Path home) {
  const KernelRecord& kernel = reader.candidate->record;
  const TableRecord& table = kernel.tables[reader.table];
  const auto variant = std::ranges::find_if(kernel.variants, [&](const VariantRecord& one) {
    return !one.moves.empty() && std::ranges::all_of(one.moves, [&](const ptx::Move& move) {
      return kernel.tables[move.table].label == table.label && move.path == home;
    });
  });
  const bool was_tried = variant != kernel.variants.end();
  const bool is_cured = kernel.moved && !kernel.variants[*kernel.moved].cure.empty();
  if (path_chosen_for(reader) || is_cured || table.past_end ||
      (was_tried && variant->standing.has_failed())) {
    change.loss_ns = HUGE_VAL;
  } else if (was_tried && variant->standing.runs() &&
             !may_be_read_again(*reader.candidate->kernel,
                                reader.candidate->kernel->tables[reader.table])) {
    if (ties(variant->time_ns, kernel.variants[0].time_ns)) return;
    change.followers.push_back({reader, &*variant});
    change.loss_ns += std::max(-variant->saving_ns, 0.0);
  } else if (!table.surveyed || table.reads > 0) {
    change.loss_ns +=
        kernel.time_ns * (home == Path::global ? kWorstLossInGlobal : kWorstLossInConstant);
  }
}

}  // namespace

std::optional<Path> new_home(const TableRecord& table, Path path) {
  if (path == Path::registers) return std::nullopt;  // they are filled from where it is
  const bool in_bank = path == Path::constant || path == Path::constant_indexed;
  if (table.space == ptx::Space::constant && !in_bank) return Path::global;
  if (table.space == ptx::Space::global && in_bank) return Path::constant;
  return std::nullopt;
}

std::vector<Redeclaration> redeclarations_of(std::vector<Candidate>& candidates) {
  std::map<std::pair<ptx::Space, std::string>, std::vector<Reader>> symbols;
  for (Candidate& candidate : candidates) {
    for (std::size_t i = 0; i < candidate.record.tables.size(); ++i) {
      const TableRecord& table = candidate.record.tables[i];
      std::vector<Reader>& readers = symbols[{table.space, table.label}];
      const bool is_listed = !readers.empty() && readers.back().candidate == &candidate;
      if (!is_listed || !ptx::is_captured_array(table.name)) readers.push_back({&candidate, i});
    }
  }
  std::vector<Redeclaration> changes;
  for (const auto& [symbol, readers] : symbols) {
    Redeclaration change;
    std::vector<Reader> bystanders;
    Path home = Path::global;
    for (const Reader& reader : readers) {
      const KernelRecord& kernel = reader.candidate->record;
      const auto path = path_chosen_for(reader);
      const auto its_home = path ? new_home(kernel.tables[reader.table], *path) : std::nullopt;
      (its_home ? change.movers : bystanders).push_back(reader);
      if (!its_home) continue;
      home = *its_home;
      change.gain_ns += kernel.variants[kernel.moved.value()].saving_ns;
    }
    if (change.movers.empty()) continue;
    for (const Reader& reader : bystanders) {
      const auto reaches = [&](const Reader& mover) { return is_reached_by(mover, reader); };
      if (std::ranges::any_of(change.movers, reaches)) add_bystander(change, reader, home);
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace readpath::programs
