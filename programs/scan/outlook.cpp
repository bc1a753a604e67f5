#include "outlook.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <readpath/model/numbers.hpp>

namespace readpath::scan {
namespace {

// Whether another path may be faster, by an amount that depends on the data and on the launch.
bool may_gain(const ptx::Kernel& kernel, const ptx::Table& table, const ptx::Load& load) {
  if (table.texture || table.name.starts_with("__cudart_") || load.habit.fills) return false;
  const ptx::Index index = index_of(load);
  switch (table.space) {
    case ptx::Space::constant:
    case ptx::Space::argument:
      return index == ptx::Index::per_lane || load.habit.indirect;
    case ptx::Space::global:
      return true;
    case ptx::Space::pointer: {
      const bool streamed =
          index == ptx::Index::per_lane && !load.habit.scattered && !load.habit.reread;
      // The read-only load may be moved ahead of stores.
      return !streamed || (!load.read_only && kernel.stores_repeatedly);
    }
    default:
      return false;
  }
}

Outlook outlook_without_findings(const ScannedKernel& kernel) {
  if (!kernel.module) return Outlook::no_ptx;
  if (!kernel.all_followed()) return Outlook::not_followed;
  for (const ptx::Table& table : kernel.facts.tables) {
    const auto gains = [&](const ptx::Load& load) { return may_gain(kernel.facts, table, load); };
    if (std::ranges::any_of(table.loads, gains)) return Outlook::needs_try;
  }
  return Outlook::nothing_to_gain;
}

std::int64_t constant_bytes(const ptx::Module& module) {
  std::int64_t end = 0;
  for (const ptx::Variable& variable : module.variables) {
    if (variable.space != ptx::StateSpace::constant || variable.linkage == ".extern") continue;
    const std::int64_t align = std::max<std::int64_t>(variable.align, 1);
    end = (end + align - 1) / align * align + variable.bytes;
  }
  return end;
}

}  // namespace

void judge_kernels(Scan& scan) {
  for (ScannedKernel& kernel : scan.kernels) kernel.outlook = outlook_without_findings(kernel);
  for (const Finding& finding : scan.findings) {
    if (!finding.minor) scan.kernels[finding.kernel].outlook = Outlook::findings;
  }
}

void note_full_constant_banks(Scan& scan) {
  std::set<const ptx::Module*> seen;
  for (const ScannedKernel& kernel : scan.kernels) {
    if (!kernel.module || !seen.insert(kernel.module.get()).second) continue;
    const std::int64_t bytes = constant_bytes(*kernel.module);
    if (bytes <= static_cast<std::int64_t>(kConstantBytes)) continue;
    scan.inputs[kernel.input].notes.push_back(fmt::format(
        "a module's constants take {} bytes, which is over the limit of 64 KiB, so neither ptxas "
        "nor the driver will compile it; declare some `__device__` in place of `__constant__`",
        with_commas(bytes)));
  }
}

}  // namespace readpath::scan
