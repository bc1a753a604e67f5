// Asks programs/patch about one PTX file, with no GPU:
//
//   patch_driver ROOT FILE.ptx < questions.json    # or a binary, for its first module
//
// With {} it lists the tables. "lists" holds lists of changes, each with the "kernel" and "table"
// of that listing, a "path", and any other member of Change. "expressions" holds a "kernel", a
// "table" and an "expression" each, and perhaps "arguments". "cures" holds names of kernels.
// A file that is newer than the PTX counts as changed.
#include <fstream>
#include <iostream>
#include <sstream>

#include <nlohmann/json.hpp>

#include "programs/patch/source.hpp"
#include "programs/plan/trials/copies.hpp"
#include "programs/ptx/binaries/mangling.hpp"
#include "programs/ptx/binaries/unpack.hpp"
#include "programs/ptx/survey/ballast.hpp"
#include "programs/ptx/tables/labels.hpp"

namespace readpath::programs {
namespace {

using Json = nlohmann::json;

std::string kernel_name(const TableUse& use) {
  return ptx::short_name(use.module->functions[use.kernel->function].name);
}

std::string table_name(const TableUse& use) {
  const ptx::Table& table = use.kernel->tables[use.table];
  const bool is_symbol = table.space == ptx::Space::constant || table.space == ptx::Space::global;
  return is_symbol ? ptx::short_name(table.name) : label_of(table);
}

TableUse use_named(const std::vector<TableUse>& uses, const Json& named) {
  for (const TableUse& use : uses) {
    if (named.at("kernel") == kernel_name(use) && named.at("table") == table_name(use)) return use;
  }
  throw std::runtime_error("no such table: " + named.dump());
}

TableUse kernel_named(const ptx::Module& module, const std::vector<ptx::Kernel>& kernels,
                      const std::string& name) {
  for (const ptx::Kernel& kernel : kernels) {
    if (const TableUse use{&module, &kernels, &kernel}; kernel_name(use) == name) return use;
  }
  throw std::runtime_error("no such kernel: " + name);
}

// Each cure that would be timed, with its diff; or why there is none.
Json cures_of(const TableUse& use, const ModuleCode& code, Source& source) {
  Candidate candidate{.code = &code, .kernel = use.kernel};
  Json cures = Json::array();
  for (const Cured& each : compile_cures(candidate, source, [] { return true; })) {
    const Draft draft = source.draft({{{.use = use, .cure = each.cure}}}).at(0);
    cures.push_back({{"steps", each.cure}, {"diff", draft.diff}, {"ptx", each.ptx}});
  }
  return {{"cures", cures},
          {"cause", candidate.record.uncured_by},
          {"ballast", with_ballast(code.module, *use.kernel, copies_in(*use.kernel))}};
}

Change change_named(const std::vector<TableUse>& uses, const Json& named) {
  for (const Path path : ptx::kMovePaths) {
    if (named.at("path") != name_of(path)) continue;
    return {use_named(uses, named),
            path,
            named.value("keeps_both", false),
            named.value("bytes", 0),
            named.value("entries", ""),
            named.value("flat_blocks", true),
            named.value("count_varies", false),
            named.value("bulk", false)};
  }
  throw std::runtime_error("no such path: " + named.dump());
}

Json list_tables(Source& source, const std::vector<TableUse>& uses) {
  Json tables = Json::array();
  const std::vector<TableInSource> found = source.describe(uses);
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const ptx::Table& table = uses[i].kernel->tables[uses[i].table];
    tables.push_back({{"kernel", kernel_name(uses[i])},
                      {"table", table_name(uses[i])},
                      {"space", name_of(table.space)},
                      {"obstacle", table.obstacle},
                      {"name", found[i].name},
                      {"entry_bytes", found[i].entry_bytes},
                      {"read_only", found[i].read_only},
                      {"entries", found[i].entries},
                      {"bound", found[i].bound}});
  }
  return tables;
}

Json answer(const std::filesystem::path& root, const std::filesystem::path& file,
            const Json& asked) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  const ptx::Module read = ptx::read_module(
      file.extension() != ".ptx" ? ptx::unpack_binary(file, 0).modules.at(0) : text.str(), file);
  const ModuleCode code{read, find_tables(read)};
  const auto& [module, kernels] = code;
  std::vector<TableUse> uses;
  for (const ptx::Kernel& kernel : kernels) {
    for (std::size_t i = 0; i < kernel.tables.size(); ++i)
      uses.push_back({&module, &kernels, &kernel, i});
  }
  const auto source = open_source(root, std::filesystem::last_write_time(file));
  if (asked.empty())
    return {{"tables", list_tables(*source, uses)}, {"missing", source->missing_parser()}};

  Json answers;
  for (const Json& each : asked.value("expressions", Json::array())) {
    const ArgumentBytes arguments = each.value("arguments", ArgumentBytes());
    const auto value = source->evaluate(use_named(uses, each), each.at("expression"),
                                        arguments.empty() ? nullptr : &arguments);
    answers["values"].push_back(value ? Json(*value) : Json());
  }
  for (const std::string name : asked.value("cures", Json::array())) {
    answers["cures"][name] = cures_of(kernel_named(module, kernels, name), code, *source);
  }
  std::vector<std::vector<Change>> lists;
  for (const Json& list : asked.value("lists", Json::array())) {
    lists.emplace_back();
    for (const Json& each : list) lists.back().push_back(change_named(uses, each));
  }
  for (const Draft& draft : source->draft(lists)) {
    Json placements = Json::array();
    for (const Placement& each : draft.placements) {
      const char* kind = std::array{"patched", "described", "withheld"}[each.kind];
      placements.push_back({{"kind", kind}, {"cause", each.cause}, {"words", each.words}});
    }
    const std::vector<unsigned char> bytes(draft.diff.begin(), draft.diff.end());
    answers["drafts"].push_back({{"diff", bytes}, {"placements", placements}});
  }
  return answers;
}

}  // namespace
}  // namespace readpath::programs

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: patch_driver ROOT FILE.ptx < questions.json");
  std::cout << readpath::programs::answer(argv[1], argv[2], nlohmann::json::parse(std::cin))
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
