#include "doubts.hpp"

#include "knowledge.hpp"

namespace readpath::programs {
namespace {

using ptx::Space;

constexpr double kGainThatOutweighsRereads = 1.5;

bool takes_shared_memory(Path path) { return is_staged(path) && path != Path::shuffle; }

// Between all launches of the kernel, so that each must wait for the last.
bool shares_one_copy(const ptx::Table& table, Path path) {
  if (is_staged(path) || path == Path::registers) return false;
  if (table.space == Space::argument) return path != Path::constant_indexed;
  return table.space == Space::pointer && path != Path::ldg && path != Path::global;
}

// A small allocation of one size behind the pointer in every launch, or else what the code can
// read.
std::string likely_entries(const Candidate& candidate, const ptx::Move& move) {
  const capture::Room* room = candidate.room_of(move.table);
  const TableInSource& source = candidate.knowledge[move.table].source;
  if (room != nullptr && source.entry_bytes > 0 && room->least_bytes == room->most_bytes &&
      room->least_bytes <= kConstantBytes) {
    return std::to_string(room->least_bytes / source.entry_bytes);
  }
  const ptx::Table& table = candidate.kernel->tables[move.table];
  const auto proven = table.holder ? proven_bytes(table) : std::nullopt;
  if (proven && proven->low >= 0 && source.entry_bytes > 0 && !source.may_stop_short) {
    return std::to_string(proven->high / source.entry_bytes + 1);
  }
  return move.path == Path::shared && !source.bound.empty() ? source.bound : "N";
}

void add_doubts(const Candidate& candidate, const VariantRecord& variant, const ptx::Move& move,
                double original_ns, std::vector<Doubt>& doubts) {
  const ptx::Table& table = candidate.kernel->tables[move.table];
  const Knowledge& known = candidate.knowledge[move.table];
  const capture::Habits& habits = candidate.captured->habits;
  const auto ask = [&](Doubt::Kind kind, Assumption::Kind answer, const std::string& value = "") {
    doubts.push_back({kind, move.table, "", assumption_text(known, answer, value)});
  };
  const bool is_cuda = candidate.kernel->language == ptx::Language::cuda;
  if (!is_cuda && move.path == Path::shared) {
    doubts.push_back({Doubt::no_edit, move.table});  // and no --assume would lead to one
    return;
  }
  if (!is_cuda && !known.read_only) ask(Doubt::changes_later, Assumption::read_only);
  const bool in_place = move.path == Path::ldg || move.path == Path::global;
  if (table.space == Space::pointer && !in_place &&
      (known.bytes == 0 || (known.varies() && move.path != Path::shared))) {
    ask(Doubt::extent, Assumption::entries, likely_entries(candidate, move));
  }
  if (!known.read_only && move.path != Path::global) {
    ask(table.holder ? Doubt::repointed : Doubt::written, Assumption::read_only);
  }
  if (shares_one_copy(table, move.path) && habits.overlap) {
    doubts.push_back({Doubt::overlaps, move.table});
  } else if (shares_one_copy(table, move.path) && !known.one_stream) {
    ask(Doubt::overlap, Assumption::one_stream);
  }
  if (move.path == Path::global && may_be_read_again(*candidate.kernel, table) &&
      variant.time_ns.median * kGainThatOutweighsRereads > original_ns) {
    doubts.push_back({Doubt::read_again, move.table});
  }
  if (variant.standing.kind == Standing::output_varies && !known.output_may_vary) {
    ask(Doubt::output_varies, Assumption::output_varies);
  }
}

}  // namespace

bool may_be_read_again(const ptx::Kernel& kernel, const ptx::Table& table) {
  return table.space == Space::constant && kernel.stores_repeatedly &&
         std::ranges::any_of(table.loads, [](const ptx::Load& load) {
           return load.index != ptx::Index::per_lane && !load.counter;
         });
}

std::vector<Doubt> doubts_about(const Candidate& candidate, const VariantRecord& variant,
                                double original_ns, const ptx::RunFacts& facts) {
  std::vector<Doubt> doubts;
  for (const ptx::Move& move : variant.moves)
    add_doubts(candidate, variant, move, original_ns, doubts);
  if (!variant.cure.empty() && variant.standing.kind == Standing::output_varies &&
      std::ranges::none_of(candidate.knowledge, &Knowledge::output_may_vary)) {
    // Any of the kernel's tables serves to say so.
    const std::vector<Knowledge>& tables = candidate.knowledge;
    doubts.push_back(
        {Doubt::output_varies, 0, "",
         tables.empty() ? "" : assumption_text(tables[0], Assumption::output_varies, "")});
  }
  const auto staged = std::ranges::find_if(variant.moves, takes_shared_memory, &ptx::Move::path);
  if (staged == variant.moves.end() || candidate.kernel->language != ptx::Language::cuda)
    return doubts;
  // What staging costs depends on the size of a block, which only some captures know of all
  // launches.
  const capture::Habits& habits = candidate.captured->habits;
  if (!habits.known) doubts.push_back({Doubt::old_capture, staged->table});
  if (habits.most_shared_bytes > 0 || !candidate.kernel->dynamic_shared.empty() ||
      needs_dynamic_shared(candidate.code->module, *candidate.kernel, variant.moves, &facts)) {
    doubts.push_back({Doubt::shared_room, staged->table});
  }
  return doubts;
}

}  // namespace readpath::programs
