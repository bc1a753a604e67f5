#include "programs/ptx/rewrites/common/layout.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "programs/ptx/rewrites/rewrite.hpp"
#include "programs/ptx/tables/languages.hpp"

namespace readpath::ptx {
namespace {

// Also the limit of a layout, which keeps handles in 31 bits.
constexpr std::int64_t kBias = 0x40000000;
constexpr auto kStaticShared = static_cast<std::int64_t>(Limits{}.shared_bytes);

void measure(Part& part, int widest, const RunFacts* facts) {
  part.in_bounds = facts != nullptr && facts->in_bounds.contains(part.index);
  part.bytes = part.table->bytes.value_or(0);
  if (part.table->space != Space::pointer) return;
  if (facts == nullptr || !facts->extents.contains(part.index)) {
    throw Refusal{Refusal::needs_run,
                  "only a run shows a pointer's extent, and that nothing else writes there"};
  }
  const Extent& extent = facts->extents.at(part.index);
  if (extent.bytes < widest) throw Refusal{Refusal::unsafe, "its extent is less than one load"};
  // Starting on a multiple of 16 keeps every load aligned.
  const auto lead = static_cast<std::int64_t>((extent.pointer + extent.first) % 16);
  part.first = extent.first - lead;
  part.bytes = extent.bytes + lead;
  part.room = extent.room;
}

// Throws Refusal.
class Planner {
 public:
  Planner(const Module& module, const Kernel& kernel, const RunFacts* facts)
      : module_(module), kernel_(kernel), facts_(facts) {}

  std::vector<Layout> plan(const std::vector<Move>& moves) {
    if (moves.empty()) throw Refusal{Refusal::unchanged, "no table is moved"};
    if (without_holders(kernel_, moves).size() < moves.size()) {
      throw Refusal{Refusal::unsafe, "a table does not move with the one that holds its pointer"};
    }
    std::map<std::size_t, Move> groups;
    for (const Move& move : moves) {
      const Table& table = kernel_.tables.at(move.table);
      if (groups.try_emplace(table.group, move).first->second.path == move.path) continue;
      throw Refusal{Refusal::unsafe, "tables that one load chooses between must take one path"};
    }
    std::vector<Layout> layouts;
    layouts.reserve(groups.size());
    for (const auto& [group, move] : groups) {
      layouts.push_back(plan_group(group, move.path, move.bulk));
    }
    check_constant_bank(layouts);
    place_in_shared(layouts);
    return layouts;
  }

 private:
  Layout plan_group(std::size_t group, Path path, bool bulk) const {
    const Rewrite* rewrite = rewrite_to(path);
    if (rewrite == nullptr) {
      throw Refusal{Refusal::unsafe, fmt::format("no pass moves a table to {}", name_of(path))};
    }
    Layout layout{path, fmt::format("readpath_{}_{}", name_of(path), group), bulk};
    while (module_.symbols.contains(layout.name)) layout.name += '_';
    bool unchanged = true;
    std::set<int> widths;
    for (std::size_t i = group; i < kernel_.tables.size(); ++i) {
      const Table& table = kernel_.tables[i];
      if (table.group != group) continue;
      if (!table.obstacle.empty()) throw Refusal{Refusal::unsafe, table.obstacle};
      if (!can_express(Language::cuda, table, path)) throw Refusal{Refusal::unsafe, kHeldPaths};
      if (table.compared) layout.bias = kBias;
      for (const Load& load : table.loads) {
        unchanged &= rewrite->is_already(table, load);
        widths.insert(load.width);
      }
      layout.parts.push_back({i, &table});
    }
    if (unchanged) {
      throw Refusal{Refusal::unchanged,
                    fmt::format("it is read through {} already", name_of(path))};
    }
    layout.narrowest = *widths.begin();
    layout.widest = *widths.rbegin();
    rewrite->lay_out(layout, {module_, kernel_, facts_});
    return layout;
  }

  void check_constant_bank(const std::vector<Layout>& layouts) const {
    std::map<std::string_view, std::int64_t> added;
    std::set<std::string_view> removed;
    for (const Layout& layout : layouts) {
      if (layout.constant_bytes > 0) added[layout.name] = layout.constant_bytes;
      for (const Part& part : layout.parts) {
        const bool was = part.table->space == Space::constant;
        const bool is = part.home_space == StateSpace::constant;
        if (is && !was) added[part.home] = part.bytes;
        if (was && !is) removed.insert(part.home);
      }
    }
    if (added.empty()) return;
    std::int64_t bytes = 0;
    for (const Variable& variable : module_.variables) {
      if (added.contains(variable.name)) {
        bytes = round_up(bytes, 16) + added.extract(variable.name).mapped();
      } else if (variable.space == StateSpace::constant && !removed.contains(variable.name)) {
        bytes = round_up(bytes, variable.align) + variable.bytes;
      }
    }
    for (const auto& [name, size] : added) bytes += round_up(size, 16);
    if (bytes <= static_cast<std::int64_t>(kConstantBytes)) return;
    throw Refusal{Refusal::too_large, fmt::format("constant memory holds {} bytes, and the module "
                                                  "would need {}",
                                                  kConstantBytes, bytes)};
  }

  // Static memory leaves the launch as it is. What does not fit there follows the kernel's own
  // dynamic memory, whose size only a run knows.
  void place_in_shared(std::vector<Layout>& layouts) const {
    std::int64_t fixed = kernel_.shared_bytes;
    std::int64_t dynamic = facts_ != nullptr ? facts_->dynamic_shared_bytes : 0;
    for (Layout& layout : layouts) {
      if (layout.shared_bytes == 0) continue;
      if (kernel_.reads_shared_size) {
        throw Refusal{Refusal::unsafe, "the kernel asks how much shared memory it has"};
      }
      layout.dynamic = fixed + layout.shared_bytes > kStaticShared;
      layout.shared =
          layout.dynamic && !kernel_.dynamic_shared.empty() ? kernel_.dynamic_shared : layout.name;
      if (layout.dynamic) {
        layout.shared_offset = round_up(dynamic, 16);
        dynamic = layout.shared_offset + layout.shared_bytes;
      } else {
        fixed += layout.shared_bytes;
      }
      const std::int64_t limit = facts_ != nullptr ? facts_->shared_limit : kStaticShared;
      if (fixed + dynamic <= limit) continue;
      throw Refusal{Refusal::too_large,
                    fmt::format("a block has {} bytes of shared memory, and would "
                                "need {}",
                                limit, fixed + dynamic)};
    }
  }

  const Module& module_;
  const Kernel& kernel_;
  const RunFacts* facts_;
};

}  // namespace

bool has_bulk_copy(const Module& module) {
  return sm_number(module.target) >= 90 && module.version >= 80;
}

void pack(Layout& layout, const Planning& planning) {
  for (Part& part : layout.parts) {
    const Table& table = *part.table;
    measure(part, layout.widest, planning.facts);
    if (part.room > 0 && layout.path != Path::shared) {
      throw Refusal{Refusal::unsafe, "its length differs between launches"};
    }
    part.home = is_symbol(table) ? table.name : fmt::format("{}_{}", layout.name, part.index);
    part.start = round_up(layout.bytes, std::max<std::int64_t>(table.align, 16));
    layout.bytes = part.start + round_up(part.bytes, 16);
    if (layout.bytes >= kBias && !layout.in_place) {
      throw Refusal{Refusal::too_large, "a table that changes its place must be under 1 GiB"};
    }
  }
}

void pack_in_global(Layout& layout, const Planning& planning) {
  layout.in_place = std::ranges::all_of(
      layout.parts, [](const Part& part) { return is_in_global_memory(*part.table); });
  pack(layout, planning);
}

void pack_in_constant(Layout& layout, const Planning& planning) {
  pack(layout, planning);
  for (Part& part : layout.parts) {
    const Table& table = *part.table;
    part.home_space = StateSpace::constant;
    if (table.written_elsewhere) throw Refusal{Refusal::unsafe, "another kernel may write it"};
    if (is_symbol(table) && planning.module.variables[table.variable].managed) {
      throw Refusal{Refusal::unsafe, "it is in managed memory"};
    }
  }
}

void pack_for_staging(Layout& layout, const Planning& planning) {
  pack(layout, planning);
  for (Part& part : layout.parts) {
    if (part.table->space == Space::pointer) part.home.clear();
    if (part.table->space == Space::argument) part.stay_in_argument();
  }
}

void require_contents(const Layout& layout, const Planning& planning) {
  for (const Part& part : layout.parts) {
    const bool copied =
        part.table->space == Space::argument && part.home_space != StateSpace::param;
    if (copied && planning.facts == nullptr) {
      throw Refusal{Refusal::needs_run, "an argument's contents are known only at run time"};
    }
  }
}

void require_no_earlier_writer(const Layout& layout, const Planning& planning) {
  for (const Part& part : layout.parts) {
    const bool may_change = part.table->space == Space::pointer || part.table->written_elsewhere;
    if (planning.kernel.waits_for_grid && may_change) {
      throw Refusal{Refusal::unsafe, "the kernel starts while another may still be writing it"};
    }
  }
}

std::variant<std::vector<Layout>, Refusal> lay_out(const Module& module, const Kernel& kernel,
                                                   const std::vector<Move>& moves,
                                                   const RunFacts* facts) {
  try {
    return Planner(module, kernel, facts).plan(moves);
  } catch (const Refusal& refusal) {
    return refusal;
  }
}

}  // namespace readpath::ptx
