#include <algorithm>

#include "machine_check.hpp"
#include "outlook.hpp"
#include "prices.hpp"

namespace readpath::scan {
namespace {

using ptx::Space;

constexpr std::int64_t kLineBytes = 64;  // which any cache holds

std::int64_t span_of(const ptx::Table& table, const ptx::Load& load) {
  const std::int64_t bytes = table.bytes.value_or(kConstantBytes);
  if (!load.offsets) return bytes;
  return std::clamp<std::int64_t>(load.offsets->high - load.offsets->low + load.width, 1, bytes);
}

// One finding for each line of source, however often the compiler repeated its load.
void find_in_constant_cache(const ptx::Table& table, const Finding& place,
                            std::vector<Finding>& found) {
  std::map<std::tuple<Finding::Kind, std::uint32_t, std::uint32_t>, Finding> lines;
  for (const ptx::Load& load : table.loads) {
    const std::int64_t span = span_of(table, load);
    const bool per_lane = index_of(load) == ptx::Index::per_lane && span > load.width;
    if (load.copies || load.habit.fills || load.width == 0) continue;
    // ptxas makes no uniform load in a loop that lanes leave one by one.
    const bool counts = load.counter && !load.thinning && !load.habit.indirect && span > kLineBytes;
    if (!per_lane && !counts) continue;
    const auto kind = per_lane ? Finding::per_lane_constant : Finding::loop_counter;
    Finding& finding = lines[{kind, load.file, load.line}];
    if (span <= finding.span) continue;
    finding = {kind, place.kernel, place.tables, load.file, load.line, load.width, span};
  }
  for (const auto& [line, finding] : lines) found.push_back(finding);
}

void find_in_local_memory(const ScannedKernel& kernel, std::size_t index,
                          std::vector<Finding>& found) {
  using Local = ptx::LocalObject;
  if (kernel.stack_known && kernel.local_bytes() == 0) return;
  for (const Local& local : kernel.facts.remarks.locals) {
    const bool own = local.cause == Local::unfolded_table || local.cause == Local::scratch ||
                     local.cause == Local::math_library;
    found.push_back({.kind = own ? Finding::local_array : Finding::local_copy,
                     .kernel = index,
                     .file = local.file,
                     .line = local.line,
                     .span = local.bytes,
                     .local = local});
  }
}

void find_in_kernel(const ScannedKernel& kernel, std::size_t index, std::vector<Finding>& found) {
  // A debug build has no read-only loads, and they are unsafe while another grid may be writing.
  const bool may_restrict = kernel.module && !kernel.module->debug &&
                            !kernel.facts.waits_for_grid &&
                            kernel.facts.language == ptx::Language::cuda;
  Finding pointers{Finding::not_read_only, index};
  for (std::size_t i = 0; i < kernel.facts.tables.size(); ++i) {
    const ptx::Table& table = kernel.facts.tables[i];
    if (table.space == Space::constant || table.space == Space::argument) {
      find_in_constant_cache(table, {{}, index, {i}}, found);
    } else if (table.space == Space::pointer && !table.holder && table.obstacle.empty() &&
               may_restrict) {
      const auto plain = std::find_if(table.loads.begin(), table.loads.end(),
                                      [](const ptx::Load& load) { return !load.read_only; });
      if (plain == table.loads.end()) continue;
      if (pointers.tables.empty())
        std::tie(pointers.file, pointers.line) = std::tie(plain->file, plain->line);
      pointers.tables.push_back(i);
    }
  }
  const auto& tables = kernel.facts.tables;
  std::stable_sort(pointers.tables.begin(), pointers.tables.end(),
                   [&](std::size_t a, std::size_t b) {
                     return std::tie(tables[a].argument, tables[a].offset) <
                            std::tie(tables[b].argument, tables[b].offset);
                   });
  if (!pointers.tables.empty()) found.push_back(pointers);
  find_in_local_memory(kernel, index, found);
}

bool is_minor(const Finding& finding) {
  if (finding.local) return finding.local->cause == ptx::LocalObject::math_library;
  const auto& slowdown = finding.price.slowdown;
  return slowdown ? *slowdown < kWorthTelling : finding.kind == Finding::not_read_only;
}

void list_hidden_tables(ptx::Kernel& facts) {
  for (ptx::Table& table : facts.hidden_tables) {
    table.group = facts.tables.size();
    facts.tables.push_back(std::move(table));
  }
  facts.hidden_tables.clear();
}

}  // namespace

std::vector<std::string> table_names(const Finding& finding, const ScannedKernel& kernel) {
  if (finding.local) return {finding.local->name};
  std::vector<std::string> names;
  names.reserve(finding.tables.size());
  for (const std::size_t i : finding.tables) names.push_back(kernel.facts.tables[i].name);
  return names;
}

void find_costs(Scan& scan, const Run& run, const std::string& source) {
  std::vector<Finding>& findings = scan.findings;
  for (std::size_t i = 0; i < scan.kernels.size(); ++i) {
    list_hidden_tables(scan.kernels[i].facts);
    find_in_kernel(scan.kernels[i], i, findings);
  }
  note_full_constant_banks(scan);
  Prices prices(run, source, findings);
  for (Finding& finding : findings) {
    const auto& tables = scan.kernels[finding.kernel].facts.tables;
    finding.price =
        prices.of(finding, finding.local ? Space::local : tables[finding.tables[0]].space);
    finding.minor = is_minor(finding);
  }
  // Constant memory that costs no more than its cure is no fault at all.
  std::erase_if(findings, [](const Finding& f) {
    return f.minor && (f.kind == Finding::per_lane_constant || f.kind == Finding::loop_counter);
  });
  check_against_machine_code(scan);
  const auto badness = [](const Finding& finding) {
    return finding.price.slowdown.value_or(finding.minor ? 0 : kWorthTelling);
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const Finding& a, const Finding& b) { return badness(a) > badness(b); });
  judge_kernels(scan);
}

}  // namespace readpath::scan
