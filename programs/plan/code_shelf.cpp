#include "code_shelf.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <readpath/model/errors.hpp>

#include "programs/capture/format/checksum.hpp"
#include "programs/capture/format/folder.hpp"
#include "programs/ptx/binaries/cuobjdump.hpp"
#include "programs/scan/scan.hpp"

namespace readpath::cli {
namespace {

constexpr int kMisfitOfUnusable = 1000;

bool defines(const ptx::Module& module, const std::string& kernel) {
  const auto found = module.symbols.find(kernel);
  return found != module.symbols.end() && found->second.kind == ptx::Item::function &&
         module.functions[found->second.index].defined;
}

ModuleCode code_of(const ptx::Module& module) {
  ModuleCode code{module, find_tables(module)};
  for (ptx::Kernel& kernel : code.kernels) {
    for (ptx::Table& table : kernel.tables) {
      if (table.name.starts_with("__cudart_")) table.obstacle = "it belongs to CUDA's math library";
    }
  }
  return code;
}

}  // namespace

const ptx::Kernel* ModuleCode::find(const std::string& name) const {
  for (const ptx::Kernel& kernel : kernels) {
    if (module.functions[kernel.function].name == name) return &kernel;
  }
  return nullptr;
}

bool Selectors::wants_kernel(const std::string& mangled) const {
  return !kernel || kernel(mangled) || kernel(ptx::demangle(mangled));
}

bool has_only_pointers(const ptx::Kernel& kernel) {
  return std::ranges::all_of(kernel.tables, [](const ptx::Table& table) {
    return table.space == ptx::Space::pointer || !table.obstacle.empty();
  });
}

std::string why_passed_over(const ptx::Kernel& kernel, const Selectors& selectors) {
  std::string reason = selectors.wishes.tables.empty() ? "it reads no table" : tryout::kNotSelected;
  for (const ptx::Table& table : kernel.tables) {
    if (!selectors.wishes.wants(table)) continue;
    if (table.obstacle.empty()) return "";
    reason = "it reads nothing that can be moved: " + table.obstacle;
  }
  return reason;
}

const CodeShelf::Unpacked& CodeShelf::unpack(std::uint64_t image) {
  const auto [entry, is_new] = images_.try_emplace(image);
  Unpacked& unpacked = entry->second;
  if (!is_new) return unpacked;
  const std::filesystem::path file = capture::image_file(folder_, image);
  try {
    std::string text = capture::read_file(file);
    const bool is_cubin = text.starts_with("\177ELF");
    if (text.starts_with("\x50\xed\x55\xba")) {
      text = ptx::dump_cuda_code(file);
      for (const std::string_view module : ptx::read_dump(text).modules) {
        unpacked.modules.push_back(ptx::read_module(std::string(module), "its PTX"));
      }
    } else if (!is_cubin) {
      unpacked.modules.push_back(ptx::read_module(std::move(text), "its PTX"));
    }
  } catch (const std::runtime_error& error) {
    unpacked.fault = error.what();
    lacked_tool_ |= dynamic_cast<const UnavailableError*>(&error) != nullptr;
  }
  return unpacked;
}

tryout::Prospect CodeShelf::inspect(const capture::Message& launch, const Selectors& selectors) {
  if (!selectors.wants_kernel(launch.kernel)) return {.reason = tryout::kNotSelected};
  if (launch.image == 0) return {.reason = launch.obstacle};
  if (!exists(capture::image_file(folder_, launch.image))) return {.lacks_image = true};
  const Unpacked& unpacked = unpack(launch.image);
  const auto misfit = [&](const ptx::Module& module) {
    return defines(module, launch.kernel) ? ptx::misfit(module.target, launch.architecture)
                                          : kMisfitOfUnusable;
  };
  const auto module = std::ranges::min_element(unpacked.modules, {}, misfit);
  if (module == unpacked.modules.end() || misfit(*module) >= kMisfitOfUnusable) {
    if (!unpacked.fault.empty()) return {.reason = unpacked.fault};
    return {.reason = fmt::format(
                "it has no PTX for this GPU; build with -gencode "
                "arch=compute_{0},code=compute_{0}, or set CUPY_COMPILE_WITH_PTX=1 "
                "or TORCH_CUDA_ARCH_LIST={1}.{2}+PTX",
                launch.architecture, launch.architecture / 10, launch.architecture % 10)};
  }
  if (module->debug)
    return {.reason = "it is a debug build, whose times mislead; build without -G"};
  tryout::Prospect prospect{.ptx = capture::checksum(*module->storage)};
  try {
    if (!modules_.contains(prospect.ptx)) modules_[prospect.ptx] = code_of(*module);
    const ptx::Kernel* kernel = modules_[prospect.ptx].find(launch.kernel);
    prospect.reason = kernel != nullptr ? why_passed_over(*kernel, selectors) : "its PTX lacks it";
    if (!prospect.reason.empty()) return prospect;
    prospect.needs = needs_of(*module, *kernel);
    if (prospect.needs.surfaces) return {.reason = "it uses a surface, which cannot be replayed"};
    const bool chosen = selectors.kernel || !selectors.wishes.tables.empty();
    prospect.only_pointers = !chosen && has_only_pointers(*kernel);
    const std::filesystem::path file = capture::ptx_file(folder_, prospect.ptx);
    if (!exists(file)) capture::write_file(file, *module->storage);
  } catch (const std::runtime_error& error) {
    prospect.reason = error.what();
  }
  return prospect;
}

const ModuleCode& CodeShelf::code(std::uint64_t ptx) {
  if (!modules_.contains(ptx)) {
    const std::filesystem::path file = capture::ptx_file(folder_, ptx);
    modules_[ptx] = code_of(ptx::read_module(capture::read_file(file), file));
  }
  return modules_[ptx];
}

}  // namespace readpath::cli
