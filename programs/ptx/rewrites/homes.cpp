#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "programs/ptx/rewrites/passes.hpp"

namespace readpath::ptx {
namespace {

std::string initializer_of(const std::string& contents) {
  const std::vector<unsigned char> bytes(contents.begin(), contents.end());
  return fmt::format(" = {{{}}}", fmt::join(bytes, ", "));
}

// Debug sections name every function and variable, and `debug` in .target asks for them.
void drop_debug_information(const Module& module, Edits& edits) {
  for (std::size_t i = 0; i < module.items.size(); ++i) {
    const std::string_view text = module.items[i].text;
    if (module.items[i].kind == Item::section) {
      Tokens tokens(text);
      tokens.take();
      if (tokens.peek().text != ".debug_str") edits.items[i] = "";  // which .loc refers to
    } else if (text.starts_with(".target") && module.debug) {
      edits.items[i] = fmt::format(".target {}", module.target);
    }
  }
}

}  // namespace

void keep_only_kernel(Rewriting& rewriting) {
  const Module& module = rewriting.module;
  std::set<std::string_view>& dropped = rewriting.edits.dropped;
  for (const Function& function : module.functions) dropped.insert(function.name);
  for (const std::uint32_t kept : rewriting.kernel.functions) {
    dropped.erase(module.functions[kept].name);
  }
  for (bool again = true; std::exchange(again, false);) {
    for (const Variable& variable : module.variables) {
      const auto is_dropped = [&](std::string_view name) { return dropped.contains(name); };
      if (std::any_of(variable.mentions.begin(), variable.mentions.end(), is_dropped)) {
        again |= dropped.insert(variable.name).second;
      }
    }
  }
  for (std::size_t i = 0; i < module.items.size(); ++i) {
    if (module.items[i].text.starts_with(".alias")) rewriting.edits.items[i] = "";
  }
  drop_debug_information(module, rewriting.edits);
}

void declare_homes(Rewriting& rewriting, const Layout& layout) {
  Edits& edits = rewriting.edits;
  const bool texture = layout.path == Path::texture;
  if (texture) {
    edits.declarations += fmt::format(".visible .const .align 8 .u64 {};\n", layout.name);
    rewriting.result.textures.push_back({layout.name, layout.bytes, layout.word});
  }
  for (const Part& part : layout.parts) {
    const Table& table = *part.table;
    const char* space = part.home_space == StateSpace::constant ? ".const" : ".global";
    const std::int64_t align = std::max<std::int64_t>(table.align, 16);
    if (table.space == Space::constant || table.space == Space::global) {
      const Variable& variable = rewriting.module.variables[table.variable];
      const bool stays = table.space == Space::constant && part.home_space == StateSpace::constant;
      if (!stays) {
        edits.variables[table.variable] = fmt::format(
            "{}{}{} {}.align {} {} {};", variable.linkage == ".common" ? ".weak" : variable.linkage,
            variable.linkage.empty() ? "" : " ", space,
            variable.managed ? ".attribute(.managed) " : "", align, variable.type,
            variable.definition);
      }
    } else if (table.contents) {
      edits.declarations += fmt::format(".visible {} .align {} .b8 {}[{}]{};\n", space, align,
                                        part.home, part.bytes, initializer_of(*table.contents));
    } else if (!texture && !part.home.empty() && part.home_space != StateSpace::param) {
      edits.declarations +=
          fmt::format(".visible {} .align {} .b8 {}[{}];\n", space, align, part.home, part.bytes);
      rewriting.result.fills.push_back({part.index, part.first, part.bytes, part.home});
    }
    if (texture) {
      rewriting.result.fills.push_back(
          {part.index, part.first, part.bytes, layout.name, part.start});
    }
  }
}

void replace_addresses(Rewriting& rewriting, const Layout& layout) {
  std::map<Site, std::string>& statements = rewriting.edits.statements;
  const auto move = [](const InstructionText& old, const AddressStep& step, const auto& value) {
    return fmt::format("{}{}mov.b{} {}, {};", old.guard, old.guard.empty() ? "" : " ", step.bits,
                       old.terms[step.result].name, value);
  };
  for (const Part& part : layout.parts) {
    for (const Site store : part.table->stores) statements[store] = "";
    for (const AddressStep& step : part.table->conversions) {
      const InstructionText old = rewriting.instruction_at(step.site);
      statements[step.site] = move(old, step, old.terms[1].name);
    }
    for (const AddressStep& step : part.table->births) {
      const InstructionText old = rewriting.instruction_at(step.site);
      const auto handle = static_cast<std::uint64_t>(layout.handle_of(part));
      if (part.table->space != Space::pointer) {
        statements[step.site] =
            move(old, step, static_cast<std::int64_t>(handle + old.terms[1].number));
        continue;
      }
      // The load stays, as it may fetch other members of the argument too.
      const Statement& load =
          rewriting.module.functions[step.site.function].body[step.site.statement];
      statements.try_emplace(step.site, load.text()).first->second +=
          "\n\t" + move(old, step, layout.handle_of(part));
    }
  }
}

}  // namespace readpath::ptx
