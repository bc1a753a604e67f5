#include <utility>

#include <fmt/format.h>

#include "programs/ptx/syntax/module.hpp"

namespace readpath::ptx {
namespace {

void print_function(const Function& function, std::uint32_t index, const Edits& edits,
                    std::string& out) {
  out += function.header;
  out += function.defined ? "\n{\n" : ";\n";
  if (!function.defined) return;
  if (const auto found = edits.prologues.find(index); found != edits.prologues.end()) {
    out += found->second;
  }
  for (std::uint32_t i = 0; i < function.body.size(); ++i) {
    const Statement& statement = function.body[i];
    const auto edit = edits.statements.find({index, i});
    if (statement.kind != Statement::label) out += '\t';
    out += edit == edits.statements.end() ? statement.text() : edit->second;
    out += '\n';
  }
  out += "}\n";
}

// `.const .f32 a[4], b[4];` is an item for each name, all with the same text.
std::string declaration_of(const Module& module, std::uint32_t first, std::uint32_t index,
                           std::string_view text) {
  const std::string_view qualifiers(text.data(), module.variables[first].name.data());
  return fmt::format("{}{};", qualifiers, module.variables[index].definition);
}

}  // namespace

std::string print(const Module& module, const Edits& edits) {
  std::string out;
  bool declared = false;
  const Item* first_name = nullptr;
  for (const Item& item : module.items) {
    const bool declares = item.kind == Item::variable || item.kind == Item::function;
    if (declares && !std::exchange(declared, true)) out += edits.declarations;
    const auto replaced = edits.items.find(&item - module.items.data());
    if (replaced != edits.items.end() || !declares) {
      out.append(replaced == edits.items.end() ? item.text : replaced->second) += '\n';
      continue;
    }
    if (item.kind == Item::function) {
      const Function& function = module.functions[item.index];
      if (!edits.dropped.contains(function.name)) print_function(function, item.index, edits, out);
      continue;
    }
    if (first_name == nullptr || first_name->text.data() != item.text.data()) first_name = &item;
    if (edits.dropped.contains(module.variables[item.index].name)) continue;
    const auto edit = edits.variables.find(item.index);
    out += edit != edits.variables.end()
               ? edit->second
               : declaration_of(module, first_name->index, item.index, item.text);
    out += '\n';
  }
  return out;
}

}  // namespace readpath::ptx
