#include "code_shelf.hpp"

#include <algorithm>

#include <readpath/model/errors.hpp>

#include "missing_ptx.hpp"
#include "programs/capture/format/checksum.hpp"
#include "programs/capture/format/folder.hpp"
#include "programs/ptx/binaries/unpack.hpp"
#include "programs/ptx/cubins/debug_ptx.hpp"

namespace readpath::programs {
namespace {

using capture::Obstacle;

bool defines(const ptx::Module& module, const std::string& kernel) {
  const auto found = module.symbols.find(kernel);
  return found != module.symbols.end() && found->second.kind == ptx::Item::function &&
         module.functions[found->second.index].defined;
}

std::vector<capture::Room> pointers_of(const ptx::Kernel& kernel) {
  std::vector<capture::Room> pointers;
  for (const ptx::Table& table : kernel.tables) {
    if (table.space != ptx::Space::pointer || table.holder || !table.obstacle.empty()) continue;
    pointers.push_back({table.argument, table.offset});
  }
  return pointers;
}

}  // namespace

const ptx::Kernel* ModuleCode::find(const std::string& name) const {
  for (const ptx::Kernel& kernel : kernels) {
    if (module.functions[kernel.function].name == name) return &kernel;
  }
  return nullptr;
}

bool has_only_pointers(const ptx::Kernel& kernel) {
  return std::ranges::all_of(kernel.tables, [](const ptx::Table& table) {
    return table.space == ptx::Space::pointer || !table.obstacle.empty();
  });
}

Obstacle obstacle_in(const ptx::Kernel& kernel, const Wishes& wishes) {
  if (wishes.wants_copies_of(kernel)) return {};
  Obstacle obstacle{wishes.tables.empty() ? Obstacle::no_table : Obstacle::not_selected};
  for (const ptx::Table& table : kernel.tables) {
    // The source may have the wanted name for what the PTX only numbers, and is read later.
    const bool named = table.space == ptx::Space::constant || table.space == ptx::Space::global;
    const bool wanted = wishes.wants(table, "");
    if (table.obstacle.empty() && (wanted || !named)) return {};
    if (wanted) obstacle = {Obstacle::unmovable, obstacle_of(table)};
  }
  return obstacle;
}

const CodeShelf::Unpacked& CodeShelf::unpack(std::uint64_t image, int gpu) {
  const auto [entry, is_new] = images_.try_emplace({image, gpu});
  Unpacked& unpacked = entry->second;
  if (!is_new) return unpacked;
  const std::filesystem::path file = capture::image_file(folder_, image);
  try {
    std::string text = capture::read_file(file);
    const bool is_cubin = text.starts_with("\177ELF");
    const bool has_ptx = is_cubin && text.find(ptx::kDebugPtxSection) != std::string::npos;
    if (has_ptx || text.starts_with("\x50\xed\x55\xba")) {
      for (std::string& module : ptx::unpack_binary(file, gpu).modules) {
        unpacked.modules.push_back(ptx::read_module(std::move(module), "its PTX"));
      }
    } else if (!is_cubin) {
      unpacked.modules.push_back(ptx::read_module(std::move(text), "its PTX"));
    }
  } catch (const UnavailableError& error) {
    unpacked.fault = {Obstacle::missing_tool, error.what()};
  } catch (const std::runtime_error& error) {
    std::string cause = error.what();
    if (cause.starts_with(file.string())) cause.replace(0, file.string().size(), "its code");
    unpacked.fault = {Obstacle::unreadable_code, cause};
  }
  return unpacked;
}

Prospect CodeShelf::inspect(const capture::Message& launch, const Wishes& wishes) {
  if (!wishes.wants_kernel(launch.kernel)) return {.obstacle = {Obstacle::not_selected}};
  if (launch.image == 0) return {.obstacle = launch.obstacle};
  if (!exists(capture::image_file(folder_, launch.image))) return {.lacks_image = true};
  const Unpacked& unpacked = unpack(launch.image, launch.architecture);
  const auto misfit = [&](const ptx::Module& module) {
    return defines(module, launch.kernel) ? ptx::misfit(module.target, launch.architecture)
                                          : ptx::kCannotRun;
  };
  const auto module = std::ranges::min_element(unpacked.modules, {}, misfit);
  if (module == unpacked.modules.end() || misfit(*module) >= ptx::kCannotRun) {
    if (unpacked.fault) return {.obstacle = unpacked.fault};
    return {.obstacle = why_no_ptx(launch.kernel, launch.holder)};
  }
  if (module->debug) return {.obstacle = {Obstacle::debug_build}};
  Prospect prospect{.ptx = capture::checksum(*module->storage)};
  try {
    if (!modules_.contains(prospect.ptx)) modules_[prospect.ptx] = {*module, find_tables(*module)};
    const ptx::Kernel* kernel = modules_[prospect.ptx].find(launch.kernel);
    if (kernel == nullptr) throw std::runtime_error("its PTX lacks it");
    prospect.obstacle = obstacle_in(*kernel, wishes);
    if (prospect.obstacle) return prospect;
    prospect.needs = needs_of(*module, *kernel);
    if (prospect.needs.surfaces) return {.obstacle = {Obstacle::surface}};
    prospect.pointers = pointers_of(*kernel);
    prospect.only_pointers = !wishes.narrows() && has_only_pointers(*kernel);
    const std::filesystem::path file = capture::ptx_file(folder_, prospect.ptx);
    if (!exists(file)) capture::write_file(file, *module->storage);
  } catch (const std::runtime_error& error) {
    prospect.obstacle = {Obstacle::unreadable_code, error.what()};
  }
  return prospect;
}

const ModuleCode& CodeShelf::code(std::uint64_t ptx) {
  if (!modules_.contains(ptx)) {
    const std::filesystem::path file = capture::ptx_file(folder_, ptx);
    const ptx::Module module = ptx::read_module(capture::read_file(file), file);
    modules_[ptx] = {module, find_tables(module)};
  }
  return modules_[ptx];
}

}  // namespace readpath::programs
