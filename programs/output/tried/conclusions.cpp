#include "conclusions.hpp"

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>

#include "programs/plan/variants.hpp"

namespace readpath::tryout {
namespace {

TriedKernel conclusions_on(const KernelReport& kernel) {
  TriedKernel saved{.name = short_name(kernel.name),
                    .verdict = kernel.variants.empty() ? kernel.reason : verdict_of(kernel),
                    .launch = static_cast<std::int64_t>(kernel.launch),
                    .launches = static_cast<std::int64_t>(kernel.launches),
                    .edit = kernel.edit,
                    .depends_on = kernel.depends_on,
                    .warnings = kernel.warnings};
  if (kernel.time_share >= 0) saved.time_share = kernel.time_share;
  for (const TableReport& table : kernel.tables) {
    if (table.streamed) continue;
    saved.tables.push_back({table.label, where_is(table), table.bytes, table.reason});
    for (const LineReads& line : table.loads) {
      saved.tables.back().lines.push_back({line.file, line.line,
                                           static_cast<std::int64_t>(line.reads),
                                           line.distinct_addresses, line.passes});
    }
  }
  for (const Variant& variant : kernel.variants) {
    const Status status = variant.status == Standing::failed        ? Status::failed
                          : variant.status == Standing::unsupported ? Status::unsupported
                                                                    : Status::ok;
    const bool advised = std::ssize(saved.variants) == kernel.best;
    saved.variants.push_back({moves_in_words(kernel, variant), status, variant.reason,
                              variant.status == Standing::ok, advised, variant.flags});
    if (variant.time_ns.median > 0) saved.variants.back().time_ns = variant.time_ns;
  }
  return saved;
}

}  // namespace

std::string micros(const Variant& variant) {
  return format_figure(Metric::time, variant.time_ns.median);
}

std::string moves_in_words(const KernelReport& kernel, const Variant& variant) {
  std::map<Path, std::vector<std::string>> by_path;
  for (const ptx::Move& move : variant.moves)
    by_path[move.path].push_back(kernel.tables[move.table].label);
  std::vector<std::string> parts;
  parts.reserve(by_path.size());
  for (const auto& [path, labels] : by_path)
    parts.push_back(join_with_and(labels) + " to " + name_of(path));
  return join(parts, ", ");
}

std::string verdict_of(const KernelReport& kernel) {
  if (kernel.best < 0) return fmt::format("no advice, as {}.", kernel.reason);
  const Variant& best = kernel.variants[kernel.best];
  if (kernel.best == 0) {
    return fmt::format("leave it. No move clearly gains {:.0f}% on its {} µs.", 100 * kLeastGain,
                       micros(best));
  }
  const std::string output = kernel.tolerance == 0
                                 ? "same output"
                                 : fmt::format("atomic sums within {:.2g}", kernel.tolerance);
  return fmt::format("move {}. {} faster, {} to {} µs, {}.", moves_in_words(kernel, best),
                     format_ratio(kernel.speedup(best)), micros(kernel.variants[0]), micros(best),
                     output);
}

const char* where_is(const TableReport& table) {
  return std::array{"in constant memory", "in global memory", "by value", "by pointer",
                    "in local memory"}[static_cast<int>(table.space)];
}

TriedProgram conclusions_of(const Report& report) {
  TriedProgram program{.notes = report.notes};
  for (const KernelReport& kernel : report.kernels)
    program.kernels.push_back(conclusions_on(kernel));
  return program;
}

}  // namespace readpath::tryout
