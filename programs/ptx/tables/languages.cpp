#include "programs/ptx/tables/languages.hpp"

#include <algorithm>

#include "programs/ptx/binaries/mangling.hpp"

namespace readpath::ptx {

Language language_of(const Module& module, const Function& kernel) {
  const std::string_view name = kernel.name;
  if (is_numbas(name)) return Language::numba;
  // Triton and XLA fix the size of a block, which CUDA C++ hardly ever does.
  if (kernel.header.find(".reqntid") == std::string_view::npos) return Language::cuda;
  if (module.files.empty()) {
    const bool is_xlas = name.starts_with("wrapped_") || name.find("fusion") != name.npos;
    return is_xlas && !name.starts_with("_Z") ? Language::jax : Language::cuda;
  }
  const auto is_script = [](const auto& file) { return file.second.ends_with(".py"); };
  if (std::ranges::none_of(module.files, is_script) ||
      kernel.header.find(".ptr") == std::string_view::npos) {
    return Language::cuda;
  }
  const bool is_generated = name.starts_with("triton_") && name.find("_fused") != name.npos;
  return is_generated ? Language::torch_compile : Language::triton;
}

bool can_express(Language language, const Table& table, Path path) {
  const bool stages_pointer = table.space == Space::pointer && path == Path::shared;
  switch (language) {
    case Language::cuda:
      return !table.holder || path == Path::ldg || path == Path::shared;
    case Language::numba:
      return stages_pointer ||
             (is_captured_array(table.name) && (path == Path::global || path == Path::shared));
    case Language::triton:  // by tl.gather
      return stages_pointer;
    case Language::torch_compile:
    case Language::jax:
      break;
  }
  return false;
}

void group_captured_arrays(Kernel& kernel) {
  std::map<std::string, const Table*> firsts;
  for (const Table& table : kernel.tables) {
    if (mention_in(table.name).empty()) continue;
    const Table& first = *firsts.try_emplace(demangle(table.name), &table).first->second;
    const auto [kept, merged] = std::minmax({first.group, table.group});
    for (Table& each : kernel.tables) {
      if (each.group == merged) each.group = kept;
    }
  }
}

}  // namespace readpath::ptx
