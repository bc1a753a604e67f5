#include "programs/ptx/survey/needs.hpp"

#include "programs/ptx/rewrites/common/passes.hpp"

namespace readpath::ptx {
namespace {

bool is_like_address(std::int64_t number) { return number >> 32 > 0 && number >> 48 == 0; }

}  // namespace

Needs needs_of(const Module& module, const Kernel& kernel) {
  Needs needs;
  std::vector<std::string_view> names;
  std::set<std::uint64_t> addresses;
  InstructionText parts;
  for (const std::uint32_t function : kernel.functions) {
    for (const Statement& statement : module.functions[function].body) {
      if (statement.kind != Statement::instruction) continue;
      read_instruction(statement.text(), parts);
      const std::string_view name = parts.opcode.name();
      needs.textures |= name == "tex" || name == "tld4" || name == "txq";
      needs.surfaces |= name == "suld" || name == "sust" || name == "sured" || name == "suq";
      for (const Term& term : parts.terms) {
        if (module.symbols.contains(term.name)) names.push_back(term.name);
        if (term.plain && is_like_address(term.number)) addresses.insert(term.number);
      }
    }
  }
  needs.addresses.assign(addresses.begin(), addresses.end());
  std::set<std::string_view> seen;
  for (std::size_t i = 0; i < names.size(); ++i) {  // the list grows
    const auto found = module.symbols.find(names[i]);
    if (found == module.symbols.end() || found->second.kind != Item::variable) continue;
    const Variable& variable = module.variables[found->second.index];
    if (variable.space != StateSpace::constant && variable.space != StateSpace::global) continue;
    if (!seen.insert(variable.name).second) continue;
    needs.symbols.emplace_back(variable.name);
    names.insert(names.end(), variable.mentions.begin(), variable.mentions.end());
  }
  return needs;
}

std::string kernel_alone(const Module& module, const Kernel& kernel) {
  Rewriting rewriting{module, kernel};
  keep_only_kernel(rewriting);
  return print(module, rewriting.edits);
}

}  // namespace readpath::ptx
