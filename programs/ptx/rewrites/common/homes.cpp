#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "programs/ptx/rewrites/common/passes.hpp"

namespace readpath::ptx {
namespace {

std::string initializer_of(const std::string& contents) {
  const std::vector<unsigned char> bytes(contents.begin(), contents.end());
  return fmt::format(" = {{{}}}", fmt::join(bytes, ", "));
}

}  // namespace

void declare_homes(Rewriting& rewriting, const Layout& layout) {
  Edits& edits = rewriting.edits;
  for (const Part& part : layout.parts) {
    const Table& table = *part.table;
    const char* space = part.home_space == StateSpace::constant ? ".const" : ".global";
    // A symbol gets no more than its loads and the staging need, as its edit would give it none.
    const bool needs_16 = !is_symbol(table) || part.staging != Staging::narrow;
    const std::int64_t align =
        std::max<std::int64_t>(table.align, needs_16 ? 16 : std::max(layout.widest, 4));
    if (is_symbol(table)) {
      const Variable& variable = rewriting.module.variables[table.variable];
      const bool stays = table.space == Space::constant && part.home_space == StateSpace::constant;
      if (!stays || layout.aligns_home) {
        edits.variables[table.variable] = fmt::format(
            "{}{}{} {}.align {} {} {};", variable.linkage == ".common" ? ".weak" : variable.linkage,
            variable.linkage.empty() ? "" : " ", space,
            variable.managed ? ".attribute(.managed) " : "", align, variable.type,
            variable.definition);
      }
    } else if (table.contents) {
      edits.declarations += fmt::format(".visible {} .align {} .b8 {}[{}]{};\n", space, align,
                                        part.home, part.bytes, initializer_of(*table.contents));
    } else if (!part.home.empty() && part.home_space != StateSpace::param) {
      edits.declarations +=
          fmt::format(".visible {} .align {} .b8 {}[{}];\n", space, align, part.home, part.bytes);
      rewriting.result.fills.push_back({part.index, part.first, part.bytes, part.home});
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
