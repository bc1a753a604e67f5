#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "programs/ptx/rewrites/common/passes.hpp"

namespace readpath::ptx {
namespace {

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

// What the initializers of the kernel's variables name, however indirectly.
std::vector<Item> named_by_variables(const Module& module, const Kernel& kernel) {
  std::vector<Item> named;
  std::set<std::string_view> seen;
  for (std::vector<std::uint32_t> work = kernel.variables; !work.empty();) {
    const Variable& variable = module.variables[work.back()];
    work.pop_back();
    for (const std::string_view name : variable.mentions) {
      const auto found = module.symbols.find(name);
      if (found == module.symbols.end() || !seen.insert(name).second) continue;
      named.push_back(found->second);
      if (found->second.kind == Item::variable) work.push_back(found->second.index);
    }
  }
  return named;
}

// A function that the kernel cannot call stays for its address alone, as in a table of virtual
// functions. Its code goes, since that may read a table where it no longer is.
void keep_addresses(const Module& module, const Kernel& kernel, Edits& edits) {
  std::set<std::uint32_t> hollow;
  for (const Item& item : named_by_variables(module, kernel)) {
    if (item.kind != Item::function) continue;
    const Function& function = module.functions[item.index];
    if (edits.dropped.erase(function.name) > 0 && !function.header.starts_with(".extern")) {
      hollow.insert(item.index);
    }
  }
  for (std::size_t i = 0; i < module.items.size(); ++i) {
    const Item& item = module.items[i];
    if (item.kind != Item::function || !hollow.contains(item.index)) continue;
    edits.items[i] = fmt::format("{}\n{{\n\ttrap;\n}}", module.functions[item.index].header);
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
  keep_addresses(module, rewriting.kernel, rewriting.edits);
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

}  // namespace readpath::ptx
