#include "programs/patch/rebuilder.hpp"

#include <algorithm>
#include <future>

#include "programs/capture/format/folder.hpp"
#include "programs/ptx/binaries/mangling.hpp"
#include "programs/ptx/survey/needs.hpp"
#include "system/private_folder.hpp"
#include "system/process.hpp"

namespace readpath::programs {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSecondsToCompile = "30";

bool leaves_root(const fs::path& relative) { return relative.empty() || *relative.begin() == ".."; }

// The folders in `real` are made anew in `copy`, and all else is a link: so nothing that is written
// there can reach the user's files.
void mirror(const fs::path& root, const fs::path& copy, const std::set<fs::path>& real,
            const Draft& draft) {
  for (const fs::path& folder : real) fs::create_directories(copy / folder);
  for (const auto& [name, text] : draft.files) capture::write_file(copy / name, text);
  for (const fs::path& folder : real) {
    for (const fs::path& entry : fs::directory_iterator(root / folder)) {
      const fs::path link = copy / folder / entry.filename();
      if (!fs::exists(link)) fs::create_symlink(entry, link);
    }
  }
}

// A private name holds a hash of its file's path.
ptx::Module with_names_of(const ptx::Module& captured, std::string text) {
  std::map<std::string, std::string_view> names;
  for (const auto& [name, item] : captured.symbols) names[ptx::demangle(name)] = name;
  const ptx::Module module = ptx::read_module(text, "the patched source");
  for (const auto& [name, item] : module.symbols) {
    const auto old = names.find(ptx::demangle(name));
    if (old == names.end() || captured.symbols.contains(name)) continue;
    for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos;
         at += old->second.size()) {
      text.replace(at, name.size(), old->second);
    }
  }
  return ptx::read_module(std::move(text), module.name);
}

// cuobjdump and nvcc space them differently.
std::string instructions_of(const ptx::Module& module, std::string_view function) {
  const auto found = module.symbols.find(function);
  std::string text;
  if (found == module.symbols.end() || found->second.kind != ptx::Item::function) return text;
  for (const ptx::Statement& statement : module.functions[found->second.index].body) {
    if (statement.kind != ptx::Statement::instruction) continue;
    std::ranges::copy_if(statement.text(), std::back_inserter(text),
                         [](char letter) { return letter > ' '; });
  }
  // Labels and stacks hold their function's number, which changes when an earlier one is inlined.
  for (const std::string_view mark : {"$L__BB", "__local_depot"}) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
      at += mark.size();
      text.erase(at, text.find_first_not_of("0123456789", at) - at);
    }
  }
  return text;
}

bool has_same_code(const ptx::Module& captured, const ptx::Kernel& kernel,
                   const ptx::Module& other) {
  return std::ranges::all_of(kernel.functions, [&](std::uint32_t function) {
    const std::string_view name = captured.functions[function].name;
    return instructions_of(other, name) == instructions_of(captured, name);
  });
}

bool spares_other_kernels(const TableUse& use, const ptx::Module& patched) {
  return std::ranges::all_of(*use.kernels, [&](const ptx::Kernel& other) {
    return &other == use.kernel || has_same_code(*use.module, other, patched);
  });
}

// A replay fills the symbols that were captured, and no others.
bool needs_only_captured_symbols(const ptx::Module& module, const ptx::Kernel& kernel,
                                 const ptx::Module& captured) {
  return std::ranges::all_of(needs_of(module, kernel).symbols, [&](const std::string& name) {
    const ptx::Variable& variable = module.variables[module.symbols.at(name).index];
    const auto old = captured.symbols.find(name);
    if (old == captured.symbols.end())
      return variable.definition.find('=') != std::string_view::npos;
    return captured.variables[old->second.index].bytes == variable.bytes;
  });
}

// Without its place, which is in the copy.
std::string first_error_in(const std::string& said) {
  constexpr std::string_view kMark = "error";
  const std::size_t at = said.find(kMark);
  if (at == std::string::npos) return "";
  const std::size_t start = std::min(said.find_first_not_of(" :", at + kMark.size()), said.size());
  return said.substr(start, said.find('\n', start) - start);
}

}  // namespace

Rebuilder::Compiled Rebuilder::compile(const ptx::Module& captured, const Draft& draft) const try {
  std::set<fs::path> folders = {""};
  std::optional<fs::path> unit;
  const auto add = [&](fs::path file) {
    while (file.has_parent_path()) folders.insert(file = file.parent_path());
  };
  for (const auto& [key, name] : captured.files) {
    const fs::path file = fs::weakly_canonical(root_ / name).lexically_relative(root_);
    if (leaves_root(file) || !fs::exists(root_ / file)) continue;
    add(file);
    if (!unit && file.extension() == ".cu") unit = file;
  }
  for (const auto& [name, text] : draft.files) add(name);
  // The PTX names no file that only includes and launches.
  if (!unit && draft.unit.extension() == ".cu") add(*(unit = draft.unit));
  if (!unit) return {};

  const PrivateFolder copy;
  const fs::path tree = copy.path() / "source";
  const fs::path ptx = copy.path() / "patched.ptx";
  mirror(root_, tree, folders, draft);
  std::vector<std::string> words = {"timeout",
                                    kSecondsToCompile,
                                    "nvcc",
                                    "-ptx",
                                    "-w",
                                    "-lineinfo",
                                    "-std=c++17",
                                    "--expt-relaxed-constexpr",
                                    "--extended-lambda",
                                    "-arch=" + captured.target,
                                    "-o",
                                    ptx,
                                    tree / *unit};
  folders.insert("include");
  for (const fs::path& folder : folders) words.push_back("-I" + (tree / folder).string());
  const Transcript nvcc = run_for_output(words);
  if (nvcc.exit.status() != 0) return {std::nullopt, first_error_in(nvcc.errors)};
  return {with_names_of(captured, capture::read_file(ptx))};
} catch (const std::runtime_error&) {  // then the patch stands on the replays of its PTX
  return {};
}

std::optional<Rebuilt> Rebuilder::rebuild(const TableUse& use, const Draft& draft) {
  const ptx::Module& captured = *use.module;
  const std::pair plain_key(&captured, std::string());
  const std::pair patched_key(&captured, draft.diff);
  const bool is_hopeless = compiled_.contains(plain_key) && !compiled_[plain_key].module;
  if (!compiled_.contains(patched_key) && !is_hopeless) {
    auto patched = std::async(std::launch::async, [&] { return compile(captured, draft); });
    if (!compiled_.contains(plain_key))
      compiled_[plain_key] = compile(captured, {.unit = draft.unit});
    compiled_[patched_key] = patched.get();
  }
  const std::optional<ptx::Module>& plain = compiled_[plain_key].module;
  if (!plain || !has_same_code(captured, *use.kernel, *plain)) return std::nullopt;

  const auto& [module, error] = compiled_[patched_key];
  if (!module) return error.empty() ? std::nullopt : std::optional(Rebuilt{error});
  for (const ptx::Kernel& kernel : find_tables(*module)) {
    if (module->functions[kernel.function].name != captured.functions[use.kernel->function].name)
      continue;
    if (!needs_only_captured_symbols(*module, kernel, captured)) break;
    return Rebuilt{"", kernel_alone(*module, kernel), copies_in(kernel).size(),
                   spares_other_kernels(use, *module)};
  }
  return Rebuilt{};
}

}  // namespace readpath::programs
