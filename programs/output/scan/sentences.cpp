#include "sentences.hpp"

#include <filesystem>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>

#include "programs/output/tried/copies.hpp"
#include "programs/ptx/binaries/mangling.hpp"

namespace readpath::scan {
namespace {

std::string size_text(std::int64_t bytes) { return format_rough_size(static_cast<double>(bytes)); }

std::string with_size(const ptx::Table& table) {
  return label_of(table) + (table.bytes ? fmt::format(" ({})", size_text(*table.bytes)) : "");
}

Sentences tell_per_lane(const Price& price, const ptx::Table& table) {
  Sentences told{
      "Constant memory is read at an index that may differ between lanes, and each further "
      "address costs a pass. Only a run shows whether the lanes agree or scatter.",
      "If they scatter, put the table in global memory and read it with __ldg, or copy it to "
      "shared memory.",
      with_size(table)};
  const bool is_numbas = ptx::is_captured_array(table.name);
  if (is_numbas) told.cure = "If they scatter, read a device array, from `cuda.to_device`.";
  if (price.most) {
    told.cost = fmt::format("{} to {} cycles, up to {} {}", format_figure(*price.least),
                            format_figure(*price.most), format_ratio(*price.slowdown),
                            is_numbas ? "global memory" : "__ldg");
  }
  return told;
}

Sentences tell_counter(const Price& price, const ptx::Table& table, bool confirmed) {
  Sentences told{
      confirmed ? "Constant memory is read at a loop counter, by a uniform load. That goes through "
                  "a small cache of its own, which a long loop outgrows."
                : "Constant memory is read at a loop counter. Where ptxas makes that a uniform "
                  "load, it goes "
                  "through a small cache of its own, which a long loop outgrows. Only machine code "
                  "shows whether it does.",
      "If the loop does little else, copy the table to shared memory, or take constant_indexed: "
      "`(table + (threadIdx.x >= blockDim.x) * 16)[k]`",
      with_size(table)};
  if (ptx::is_captured_array(table.name)) {
    told.cure = "If the loop does little else, copy the array to a `cuda.shared.array`.";
  }
  if (price.most) {
    told.cost = fmt::format("{} cycles over {}, {} constant_indexed", format_figure(*price.most),
                            size_text(price.bytes), format_ratio(*price.slowdown));
  }
  return told;
}

Sentences tell_local(const ptx::LocalObject& local, const Price& price, bool real) {
  const auto [fault, cure, subject] = programs::advice_on(local, ptx::short_name(local.source));
  Sentences told{fault, cure, subject};
  told.fault += real ? "." : ", unless ptxas finds a way round it.";
  if (local.bytes > 0) told.subject += fmt::format(" ({})", size_text(local.bytes));
  if (price.slowdown) {
    told.cost = fmt::format("a short kernel takes {} as long with a copy of {}",
                            format_ratio(*price.slowdown), size_text(price.bytes));
  }
  return told;
}

Sentences tell_pointers(const Finding& finding, const ScannedKernel& kernel) {
  std::vector<std::string> names;
  names.reserve(finding.tables.size());
  for (const std::size_t i : finding.tables) names.push_back(label_of(kernel.facts.tables[i]));
  const Price& price = finding.price;
  Sentences told{
      "A pointer is only read, but not by the read-only load, so its loads cannot be moved ahead "
      "of stores.",
      "If no output overlaps it, declare it `const __restrict__`, or use __ldg.",
      join_with_and(names)};
  if (price.most) {
    told.cost = fmt::format("{} cycles over {}, where __ldg takes {}", format_figure(*price.most),
                            size_text(price.bytes), format_figure(*price.cured));
  }
  return told;
}

}  // namespace

std::optional<std::string> source_file(const ScannedKernel& kernel, std::uint32_t file,
                                       std::uint32_t line) {
  return line == 0 ? std::nullopt : std::optional(kernel.module->files.at(file));
}

std::string current_folder() {
  std::error_code ignored;
  return std::filesystem::current_path(ignored) / "";
}

std::string_view title_of(Finding::Kind kind) {
  return std::array{"Constant memory is read at an index that may differ between lanes",
                    "A loop reads more constant memory than its small cache holds",
                    "Every thread copies a table to local memory",
                    "An array is in local memory, as it is read at a run-time index",
                    "A pointer misses the read-only load"}[kind];
}

Sentences tell(const Finding& finding, const ScannedKernel& kernel) {
  if (finding.local)
    return tell_local(*finding.local, finding.price, finding.confirmed || kernel.stack_known);
  const ptx::Table& table = kernel.facts.tables[finding.tables[0]];
  switch (finding.kind) {
    case Finding::per_lane_constant:
      return tell_per_lane(finding.price, table);
    case Finding::loop_counter:
      return tell_counter(finding.price, table, finding.confirmed);
    default:
      return tell_pointers(finding, kernel);
  }
}

}  // namespace readpath::scan
