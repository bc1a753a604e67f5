#include "programs/patch/facts.hpp"

#include <algorithm>

#include "programs/ptx/binaries/mangling.hpp"

namespace readpath::programs {
namespace {

std::string without_arguments(std::string_view mangled) {
  std::string name = ptx::short_name(mangled);
  return name.substr(0, name.find('<'));
}

std::string file_named(const ptx::Module& module, std::uint32_t key) {
  const auto found = module.files.find(key);
  return found == module.files.end() ? "" : found->second;
}

ptx::SourcePlace place_in_record(const ptx::Statement& record) {
  ptx::Tokens tokens(record.text());
  tokens.take();
  const auto next = [&] { return static_cast<std::uint32_t>(tokens.expect_integer("a place")); };
  return {next(), next(), next()};
}

// nvcc sets its own operands off with a tab, and copies assembly as it was typed.
bool is_typed_by_hand(const ptx::Function& function, const ptx::Statement& instruction) {
  const auto is_compilers = [](const ptx::Statement& one) {
    return one.kind == ptx::Statement::instruction && one.text().find(" \t") != std::string::npos;
  };
  return !is_compilers(instruction) && std::ranges::any_of(function.body, is_compilers);
}

// nvcc marks assembly with comments, which a binary loses. A cubin may lose a load's header too.
bool is_assembly(const ptx::Module& module, const ptx::Load& load) {
  constexpr std::ptrdiff_t kLongestAssembly = 4096;
  const ptx::Function& function = module.functions[load.site.function];
  if (is_typed_by_hand(function, function.body[load.site.statement])) return true;
  const char* start = function.body[load.site.statement].start;
  const std::string_view before(start - std::min(start - module.storage->data(), kLongestAssembly),
                                start);
  const std::size_t mark = before.rfind(" inline asm");
  if (mark != std::string_view::npos && before.substr(0, mark).ends_with("begin")) return true;
  const std::string file = file_named(module, load.file);
  return file.find("intrinsics") != std::string::npos ||
         (load.read_only && file.find("/cuda_") != std::string::npos && file.ends_with("16.hpp"));
}

void add_loads(const TableUse& use, UseFacts& facts) {
  for (const ptx::Load& load : table_of(use).loads) {
    LoadFacts found{inlining_of(*use.module, load.site), load.width, is_assembly(*use.module, load),
                    load.site.function == use.kernel->function};
    std::ranges::reverse(found.frames);
    if (load.offsets && load.width > 0) facts.aligned &= load.offsets->low % load.width == 0;
    if (std::ranges::find(facts.loads, found) == facts.loads.end()) {
      facts.loads.push_back(std::move(found));
    }
  }
}

void add_symbol(const TableUse& use, UseFacts& facts) {
  const ptx::Table& table = table_of(use);
  facts.symbol = ptx::short_name(table.name);
  if (facts.symbol.ends_with('>')) {
    const std::string stem = without_arguments(table.name);
    facts.symbol_instantiations =
        static_cast<int>(std::ranges::count_if(use.module->variables, [&](const auto& each) {
          return without_arguments(each.name) == stem;
        }));
  }
  for (const ptx::Kernel& kernel : *use.kernels) {
    for (const ptx::Table& other : kernel.tables) {
      if (other.name != table.name) continue;
      for (const ptx::Load& load : other.loads) {
        facts.assembly_anywhere |= is_assembly(*use.module, load);
        facts.widest_anywhere = std::max(facts.widest_anywhere, load.width);
      }
    }
  }
}

}  // namespace

ptx::SourcePlace place_of(const ptx::Function& function) {
  const auto first =
      std::ranges::find(function.body, ptx::Statement::location, &ptx::Statement::kind);
  return first != function.body.end() ? place_in_record(*first) : ptx::SourcePlace{};
}

UseFacts facts_of_kernel(const TableUse& use) {
  const ptx::Module& module = *use.module;
  const ptx::Function& function = module.functions[use.kernel->function];
  UseFacts facts{ptx::short_name(function.name), place_of(function)};
  if (facts.kernel.ends_with('>')) {
    const std::string stem = without_arguments(function.name);
    facts.instantiations =
        static_cast<int>(std::ranges::count_if(*use.kernels, [&](const auto& each) {
          return without_arguments(module.functions[each.function].name) == stem;
        }));
  }
  return facts;
}

const FactFinder::Lines& FactFinder::lines_of(const ptx::Function& function) {
  const auto [found, is_new] = lines_.try_emplace(&function);
  if (!is_new) return found->second;
  for (const ptx::Statement& statement : function.body) {
    if (statement.kind != ptx::Statement::location) continue;
    const ptx::SourcePlace place = place_in_record(statement);
    found->second.emplace(place.file, place.line);
  }
  return found->second;
}

bool FactFinder::is_shared(const TableUse& use, const UseFacts& facts) {
  const bool all_placed =
      std::ranges::none_of(facts.loads, [](const LoadFacts& load) { return load.frames.empty(); });
  const auto lacks_place = [&](const ptx::Load& load) {
    return inlining_of(*use.module, load.site).empty();
  };
  for (const ptx::Kernel& kernel : *use.kernels) {
    if (kernel.function == use.kernel->function) continue;
    for (const ptx::Table& other : kernel.tables) {
      if (facts.symbol.empty() || other.name != table_of(use).name) continue;
      if (!all_placed || std::ranges::any_of(other.loads, lacks_place)) return true;
    }
    for (const std::uint32_t function : kernel.functions) {
      const Lines& lines = lines_of(use.module->functions[function]);
      const auto is_run = [&](const auto& place) {
        return lines.contains({place.file, place.line});
      };
      if (std::ranges::any_of(facts.own_lines, is_run)) return true;
    }
  }
  return false;
}

const UseFacts& FactFinder::find(const TableUse& use) {
  const auto [found, is_new] = facts_.try_emplace(&table_of(use));
  UseFacts& facts = found->second;
  if (!is_new) return facts;

  const ptx::Module& module = *use.module;
  facts = facts_of_kernel(use);
  if (is_symbol(table_of(use))) add_symbol(use, facts);
  add_loads(use, facts);
  for (const LoadFacts& load : facts.loads) {
    for (const ptx::SourcePlace& place : load.frames) {
      const std::string file = file_named(module, place.file);
      if (is_in_toolkit(file) && !file.starts_with(root_)) continue;
      facts.own_lines.push_back(place);
      facts.in_header |= !file.ends_with(".cu");
    }
  }
  facts.shares_lines = is_shared(use, facts);
  return facts;
}

}  // namespace readpath::programs
