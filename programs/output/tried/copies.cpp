#include "copies.hpp"

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>

#include "words.hpp"

namespace readpath::programs {

LocalAdvice advice_on(const ptx::LocalObject& local, const std::string& source) {
  using Local = ptx::LocalObject;
  const std::string argument = fmt::format("argument {}", local.argument + 1);
  const std::string copy = "a copy of " + argument;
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

std::string steps_in_words(const Cure& cure) {
  std::vector<std::string> steps;
  steps.reserve(cure.size());
  for (const CureStep::Kind step : cure) {
    steps.emplace_back(std::array{"a reference", "`__grid_constant__`", "`__forceinline__`",
                                  "`const` indices"}[step]);
  }
  return join_with_and(steps);
}

std::string copied_in_words(const CopyRecord& copy) {
  const ptx::LocalObject& local = copy.local;
  if (local.cause == ptx::LocalObject::passed_by_value) return "the parameter of " + local.source;
  if (local.cause == ptx::LocalObject::unfolded_table) return "an array indexed by " + local.source;
  return local.source.empty() ? fmt::format("argument {}", local.argument + 1) : local.source;
}

std::string cure_in_words(const KernelRecord& kernel, const Cure& cure) {
  std::vector<std::string> names;
  for (const CopyRecord& copy : kernel.copies) add_once(names, copied_in_words(copy));
  return fmt::format("{} out of local memory (by {})", join_with_and(names), steps_in_words(cure));
}

std::vector<std::string> sentences_on_copies(const KernelRecord& kernel) {
  if (!kernel.leaves_copy_to_author()) return {};
  std::vector<std::string> sentences;
  for (const CopyRecord& copy : kernel.copies) {
    const auto [fault, cure, subject] = advice_on(copy.local, copy.local.source);
    const std::string place = place_of({copy.file, copy.local.line});
    sentences.push_back(fmt::format(
        "{}{}: {}, {}. {}", place.empty() ? "" : place + ": ", fault, copied_in_words(copy),
        format_rough_size(static_cast<double>(copy.local.bytes)), cure));
  }
  const double original_ns = kernel.variants.at(0).time_ns.median;
  if (kernel.copy_ns) {
    sentences.push_back(fmt::format(
        "Copying as much again adds {} µs to the kernel's {}, so up to {} of its time is to gain.",
        micros(*kernel.copy_ns), micros(original_ns),
        *kernel.copy_ns < original_ns ? format_percent(*kernel.copy_ns / original_ns) : "all"));
  }
  sentences.push_back(
      "Can you remove the copy?" +
      (kernel.uncured_by.empty() ? "" : " There is no patch, as " + kernel.uncured_by + "."));
  return sentences;
}

}  // namespace readpath::programs
