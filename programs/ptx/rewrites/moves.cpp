#include <algorithm>

#include <fmt/format.h>

#include <readpath/model/errors.hpp>

#include "programs/ptx/rewrites/rewrite.hpp"
#include "programs/ptx/tables/languages.hpp"

namespace readpath::ptx {

InstructionText Rewriting::instruction_at(Site site) const {
  InstructionText parts;
  read_instruction(module.functions[site.function].body[site.statement].text(), parts);
  return parts;
}

std::optional<Refusal> why_not(const Module& module, const Kernel& kernel,
                               const std::vector<Move>& moves, const RunFacts* facts) {
  const auto plan = lay_out(module, kernel, moves, facts);
  const Refusal* refusal = std::get_if<Refusal>(&plan);
  return refusal != nullptr ? std::optional(*refusal) : std::nullopt;
}

Rewritten rewrite(const Module& module, const Kernel& kernel, const std::vector<Move>& moves,
                  const RunFacts* facts) {
  const auto failure = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {} was not rewritten: {}", module.name,
                                  module.functions[kernel.function].name, cause));
  };
  const auto plan = lay_out(module, kernel, moves, facts);
  if (const Refusal* refusal = std::get_if<Refusal>(&plan)) throw failure(refusal->reason);
  const auto& layouts = std::get<std::vector<Layout>>(plan);

  Rewriting rewriting{module, kernel};
  Rewritten& result = rewriting.result;
  if (facts != nullptr) result.dynamic_shared_bytes = facts->dynamic_shared_bytes;
  keep_only_kernel(rewriting);
  for (const Layout& layout : layouts) {
    const std::size_t changed = replace_loads(rewriting, layout);
    if (changed == 0) throw failure("the move changed no load");
    result.loads_changed += changed;
  }
  for (const Layout& layout : layouts) {
    if (!layout.in_place) {
      declare_homes(rewriting, layout);
      replace_addresses(rewriting, layout);
    }
    rewrite_to(layout.path)->prepare(rewriting, layout);
  }
  if (result.shared_bytes > 0) rewriting.edits.prologues[kernel.function] += "\tbar.sync 0;\n";
  result.ptx = print(module, rewriting.edits);
  return std::move(result);
}

bool needs_dynamic_shared(const Module& module, const Kernel& kernel,
                          const std::vector<Move>& moves, const RunFacts* facts) {
  const auto plan = lay_out(module, kernel, moves, facts);
  const auto* layouts = std::get_if<std::vector<Layout>>(&plan);
  return layouts != nullptr && std::ranges::any_of(*layouts, &Layout::dynamic);
}

bool suits_bulk_copy(const Module& module, const Kernel& kernel, std::size_t table,
                     const RunFacts& facts) {
  if (kernel.language != Language::cuda || !has_bulk_copy(module)) return false;
  std::int64_t bytes = kernel.tables.at(table).bytes.value_or(0);
  if (const auto found = facts.extents.find(table); found != facts.extents.end()) {
    const Extent& extent = found->second;
    bytes = extent.pointer % 16 == 0 ? std::max(extent.bytes, extent.room) : 0;
  }
  return staging_of(kernel.tables[table], bytes, true) == Staging::bulk;
}

std::vector<Move> without_holders(const Kernel& kernel, const std::vector<Move>& moves) {
  std::vector<Move> kept = moves;
  for (const Move& move : moves) {
    const std::optional<Holder>& holder = kernel.tables.at(move.table).holder;
    if (!holder) continue;
    const auto root = std::ranges::find(kernel.tables, holder->name, &Table::name);
    if (root == kernel.tables.end()) continue;
    std::erase_if(
        kept, [&](const Move& one) { return kernel.tables.at(one.table).group == root->group; });
  }
  return kept;
}

std::optional<Edit> edit_of(const Table& table, Path path) {
  if (!can_express(Language::cuda, table, path)) return std::nullopt;
  const Rewrite* row = rewrite_to(path);
  return row != nullptr ? row->edit(table) : std::nullopt;
}

}  // namespace readpath::ptx
