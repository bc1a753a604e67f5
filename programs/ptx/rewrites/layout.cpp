#include "programs/ptx/rewrites/layout.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace readpath::ptx {
namespace {

constexpr std::int64_t kBias =
    0x40000000;  // and the limit of a layout, which keeps handles in 31 bits
constexpr auto kStaticShared = static_cast<std::int64_t>(Limits{}.shared_bytes);

std::int64_t round_up(std::int64_t bytes, std::int64_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

bool in_constant_bank(Path path) {
  return path == Path::constant || path == Path::constant_indexed;
}

bool is_already(const Table& table, Path path) {
  if (table.space == Space::constant) return path == Path::constant;
  if (table.space != Space::global && table.space != Space::pointer) return false;
  return (path == Path::ldg || path == Path::global) &&
         std::all_of(table.loads.begin(), table.loads.end(),
                     [&](const Load& load) { return load.read_only == (path == Path::ldg); });
}

// Throws Refusal.
class Planner {
 public:
  Planner(const Module& module, const Kernel& kernel, const RunFacts* facts)
      : module_(module), kernel_(kernel), facts_(facts) {}

  std::vector<Layout> plan(const std::vector<Move>& moves) {
    if (moves.empty()) throw Refusal{Refusal::unchanged, "no table is moved"};
    std::map<std::size_t, Path> paths;
    for (const Move& move : moves) {
      const Table& table = kernel_.tables.at(move.table);
      if (paths.try_emplace(table.group, move.path).first->second == move.path) continue;
      throw Refusal{Refusal::unsafe, "tables that one load chooses between must take one path"};
    }
    std::vector<Layout> layouts;
    layouts.reserve(paths.size());
    for (const auto& [group, path] : paths) layouts.push_back(plan_group(group, path));
    check_constant_bank(layouts);
    place_in_shared(layouts);
    return layouts;
  }

 private:
  Layout plan_group(std::size_t group, Path path) const {
    if (std::find(kMovePaths.begin(), kMovePaths.end(), path) == kMovePaths.end()) {
      throw Refusal{Refusal::unsafe, fmt::format("no pass moves a table to {}", name_of(path))};
    }
    Layout layout{path, fmt::format("readpath_{}_{}", name_of(path), group)};
    while (module_.symbols.contains(layout.name)) layout.name += '_';
    layout.in_place = path == Path::ldg || path == Path::global;
    bool unchanged = true;
    std::set<int> widths;
    for (std::size_t i = group; i < kernel_.tables.size(); ++i) {
      const Table& table = kernel_.tables[i];
      if (table.group != group) continue;
      if (!table.obstacle.empty()) throw Refusal{Refusal::unsafe, table.obstacle};
      unchanged &= is_already(table, path);
      layout.in_place &= table.space == Space::global || table.space == Space::pointer;
      if (table.compared) layout.bias = kBias;
      for (const Load& load : table.loads) widths.insert(load.width);
      layout.parts.push_back({i, &table});
    }
    if (unchanged || widths.empty()) {
      throw Refusal{Refusal::unchanged,
                    fmt::format("it is read through {} already", name_of(path))};
    }
    if (path == Path::texture && facts_ == nullptr) {
      throw Refusal{Refusal::needs_run, "a texture object is made at run time"};
    }
    const bool one_texel = path == Path::texture && widths.size() == 1;
    layout.word = one_texel ? *widths.begin() : std::max(*widths.begin(), 4);
    for (Part& part : layout.parts) {
      measure(part, *widths.rbegin());
      choose_home(part, layout);
      part.start = round_up(layout.bytes, std::max<std::int64_t>(part.table->align, 16));
      layout.bytes = part.start + round_up(part.bytes, 16);
      if (layout.bytes >= kBias && !layout.in_place) {
        throw Refusal{Refusal::too_large, "a table that changes its place must be under 1 GiB"};
      }
    }
    const auto texels = static_cast<std::size_t>(layout.bytes / layout.word);
    if (path == Path::texture && texels > Limits{}.texels) {
      throw Refusal{Refusal::too_large, fmt::format("a texture holds {} texels", Limits{}.texels)};
    }
    return layout;
  }

  void measure(Part& part, int widest) const {
    part.in_bounds = facts_ != nullptr && facts_->in_bounds.contains(part.index);
    part.bytes = part.table->bytes.value_or(0);
    if (part.table->space != Space::pointer) return;
    if (facts_ == nullptr || !facts_->extents.contains(part.index)) {
      throw Refusal{Refusal::needs_run,
                    "only a run shows a pointer's extent, and that nothing else writes there"};
    }
    const Extent& extent = facts_->extents.at(part.index);
    if (extent.bytes < widest) throw Refusal{Refusal::unsafe, "its extent is less than one load"};
    // Starting on a multiple of 16 keeps every load aligned.
    const auto lead = static_cast<std::int64_t>((extent.pointer + extent.first) % 16);
    part.first = extent.first - lead;
    part.bytes = extent.bytes + lead;
  }

  void choose_home(Part& part, const Layout& layout) const {
    const Table& table = *part.table;
    const bool constant = in_constant_bank(layout.path);
    const bool staged = is_staged(layout.path);
    part.home_space = constant ? StateSpace::constant : StateSpace::global;
    part.home = fmt::format("{}_{}", layout.name, part.index);
    if (table.space == Space::constant || table.space == Space::global) {
      part.home = table.name;
      if (constant && (table.written_elsewhere || module_.variables[table.variable].managed)) {
        throw Refusal{Refusal::unsafe, table.written_elsewhere ? "another kernel may write it"
                                                               : "it is in managed memory"};
      }
    } else if (table.space == Space::argument) {
      const bool in_kernel =
          std::all_of(table.loads.begin(), table.loads.end(),
                      [&](const Load& l) { return l.site.function == kernel_.function; });
      if (staged ||
          (layout.path == Path::constant_indexed && in_kernel && layout.parts.size() == 1)) {
        part.home = table.name;
        part.home_space = StateSpace::param;
      } else if (facts_ == nullptr) {
        throw Refusal{Refusal::needs_run, "an argument's contents are known only at run time"};
      }
    } else if (table.space == Space::pointer && (staged || layout.in_place)) {
      part.home.clear();
    }
    const bool may_change = table.space == Space::pointer || table.written_elsewhere;
    if (kernel_.waits_for_grid && may_change && (staged || layout.path == Path::ldg)) {
      throw Refusal{Refusal::unsafe, "the kernel starts while another may still be writing it"};
    }
  }

  void check_constant_bank(const std::vector<Layout>& layouts) const {
    std::map<std::string_view, std::int64_t> added;
    std::set<std::string_view> removed;
    for (const Layout& layout : layouts) {
      if (layout.path == Path::texture) added[layout.name] = 8;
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
      if (!is_staged(layout.path)) continue;
      if (kernel_.reads_shared_size) {
        throw Refusal{Refusal::unsafe, "the kernel asks how much shared memory it has"};
      }
      std::int64_t used = layout.parts.back().start + layout.parts.back().bytes;
      if (layout.path == Path::shared_replicated) used = round_up(used, layout.word) * kWarpSize;
      layout.shared_bytes = round_up(used, 16);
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
