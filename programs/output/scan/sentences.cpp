#include "sentences.hpp"

#include <filesystem>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>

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
  if (price.most) {
    told.cost = fmt::format("{} to {} cycles, up to {} __ldg", format_figure(*price.least),
                            format_figure(*price.most), format_ratio(*price.slowdown));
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
  if (price.most) {
    told.cost = fmt::format("{} cycles over {}, {} constant_indexed", format_figure(*price.most),
                            size_text(price.bytes), format_ratio(*price.slowdown));
  }
  return told;
}

// The fault without its full stop, the cure and the subject.
Sentences tell_cause(const ptx::LocalObject& local) {
  using Local = ptx::LocalObject;
  const std::string argument = fmt::format("argument {}", local.argument + 1);
  const std::string copy = "a copy of " + argument;
  const std::string source = ptx::short_name(local.source);
  const char* in_place = "Read the argument itself, or a `const` reference to it, and not a copy.";
  if (local.grid_constant && local.cause != Local::written_argument) {
    return {"Every thread copies a `__grid_constant__` argument to local memory", in_place, copy};
  }
  switch (local.cause) {
    case Local::copied_argument:
      return {"Every thread copies an argument to local memory",
              fmt::format(
                  "{} If the source has no copy, declare the argument `const __grid_constant__`.",
                  in_place),
              copy};
    case Local::addressed_argument:
      return {
          "Every thread copies an argument to local memory, for a function that takes its address",
          "Declare the argument `const __grid_constant__`, and give the function that, not a copy "
          "of it.",
          copy};
    case Local::written_argument:
      return {"Every thread copies a whole argument to local memory, to write to a part of it",
              "Keep what this line writes in variables of its own, and only read the argument.",
              copy};
    case Local::passed_by_value:
      return {
          "A function indexes what it takes by value, so every call copies that to local memory",
          "Take it by `const` reference. If it is an argument of the kernel, that must be `const "
          "__grid_constant__`, or the function `__forceinline__`.",
          "a parameter of " + source};
    case Local::copied_table:
      return {"Every thread copies a table to local memory",
              "Index the table itself, or a `const` reference to it. Do not assign, pass or return "
              "it by value.",
              source.empty() ? "a copy of what " + argument + " points to" : "a copy of " + source};
    case Local::literals:
      return {"Every thread fills an array in local memory with the same numbers",
              "Make the array `static const`.", "a local array"};
    case Local::unfolded_table:
      return {
          "An array is in local memory because its indices come from a table, which the host may "
          "change",
          "If it never does, make that table `constexpr`, so that the indices are constants.",
          "a local array, indexed by " + source};
    case Local::scratch:
      return {"A thread's own array is read at a run-time index, which puts it in local memory",
              "Unroll the loops over it to a constant length, so that it stays in registers. If "
              "its index is data, try shared memory.",
              "a local array"};
    case Local::math_library:
      return {"CUDA's sin, cos and tan use local memory, though only for huge arguments",
              "None is needed. sinpi, cospi and __sinf use none.", "a local array"};
  }
  return {};
}

Sentences tell_local(const ptx::LocalObject& local, const Price& price, bool real) {
  Sentences told = tell_cause(local);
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
