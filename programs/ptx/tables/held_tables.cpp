#include "programs/ptx/tables/held_tables.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace readpath::ptx {
namespace held {
namespace {

void append(Table table, Kernel& kernel) {
  table.group = kernel.tables.size();
  kernel.tables.push_back(std::move(table));
}

// Which of them a launch reads is not known, and none can move while its address is in memory.
void list_targets(const Module& module, const Variable& pointers, Kernel& kernel) {
  for (const std::string_view name : pointers.mentions) {
    const auto found = module.symbols.find(name);
    if (found == module.symbols.end() || found->second.kind != Item::variable ||
        std::ranges::count(kernel.variables, found->second.index) > 0 ||
        std::ranges::count(kernel.tables, name, &Table::name) > 0) {
      continue;
    }
    const Variable& target = module.variables[found->second.index];
    Table table{std::string(name),
                target.space == StateSpace::constant ? Space::constant : Space::global};
    if (target.bytes > 0) table.bytes = target.bytes;
    table.align = target.align;
    table.variable = found->second.index;
    table.obstacle = fmt::format("it is read through {}, which holds its address", pointers.name);
    append(std::move(table), kernel);
  }
}

Holder holder_of(const Flow& flow, Id id) {
  const Origin& origin = flow.origins.all()[id];
  const Origin& root = flow.origins.all()[origin.holder];
  Holder holder{std::string(flow.code.symbols[root.symbol].variable.name), root.space,
                origin.offset};
  if (root.offset > 0) holder.name += fmt::format("+{}", root.offset);
  const auto is_read_only = [&](const Access& load) {
    return flow.code.instructions[load.instruction].opcode.has("nc");
  };
  holder.read_only = root.space == Space::constant ||
                     std::ranges::all_of(flow.uses[origin.holder].loads, is_read_only);
  return holder;
}

void place_behind(const Flow& flow, Id id, Table& table) {
  const Id root = flow.origins.all()[id].holder;
  const Holder& holder = table.holder.emplace(holder_of(flow, id));
  table.name = fmt::format("*({}+{})", holder.name, holder.offset);
  table.align = 8;  // as of a pointer argument
  table.offset = flow.origins.all()[root].offset;
  if (holder.space != Space::pointer) table.argument = 0;
  const Use& use = flow.uses[root];
  if (table.obstacle.empty() && holder.space != Space::constant && (use.written || use.escapes)) {
    table.obstacle = "the kernel may change the pointer to it";
  }
}

}  // namespace
}  // namespace held

bool add_held_tables(const Module& module, const Flow& flow, const DescribeTable& describe,
                     Kernel& kernel) {
  const std::vector<Origin>& origins = flow.origins.all();
  std::map<Id, int> members;  // of each group
  for (const Use& use : flow.uses) ++members[use.group];
  std::set<Site> taken;
  for (const Table& table : kernel.tables) {
    for (const Load& load : table.loads) taken.insert(load.site);
  }
  const auto is_taken = [&](const Access& load) {
    return taken.contains(flow.code.instructions[load.instruction].site);
  };
  bool all_seen = true;
  for (Id id = 0; id < origins.size(); ++id) {
    const Origin& origin = origins[id];
    const Use& use = flow.uses[id];
    if (origin.holder == kNone || use.loads.empty()) continue;
    if (origin.offset == Origin::kChosen) {
      if (!use.written)
        held::list_targets(module, flow.code.symbols[origin.symbol].variable, kernel);
      all_seen = false;
    } else if (members[use.group] > 1 || std::ranges::any_of(use.loads, is_taken)) {
      all_seen = false;  // it meets another address, so either may be a mere number
    } else if (std::optional<Table> table = describe(id)) {
      held::place_behind(flow, id, *table);
      held::append(std::move(*table), kernel);
    }
  }
  return all_seen;
}

}  // namespace readpath::ptx
