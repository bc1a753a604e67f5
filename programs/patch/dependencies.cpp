#include <algorithm>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>

#include "edit.hpp"

namespace readpath::tryout {
namespace {

std::vector<std::string> other_readers(const MoveToMake& move, const ptx::Table& table,
                                       const std::vector<ptx::Kernel>& kernels) {
  constexpr std::size_t kMostNames = 3;
  std::vector<std::string> names;
  for (const ptx::Kernel& other : kernels) {
    if (other.function == move.kernel.function) continue;
    if (std::ranges::count(other.tables, table.name, &ptx::Table::name) == 0) continue;
    names.push_back(short_name(std::string(move.module.functions[other.function].name)));
  }
  if (names.size() > kMostNames) {
    const std::size_t more = names.size() - (kMostNames - 1);
    names.resize(kMostNames);
    names.back() = counted(more, "more kernel");
  }
  return names;
}

}  // namespace

std::vector<std::string> dependencies_of(const MoveToMake& move,
                                         const std::vector<ptx::Kernel>& kernels) {
  std::vector<std::string> sentences;
  for (const auto& [index, path] : move.moves) {
    const ptx::Table& table = move.kernel.tables[index];
    const TableReport& report = move.tables[index];
    const auto say = [&](std::string_view words, const auto&... values) {
      sentences.push_back(fmt::format(fmt::runtime(words), report.label, values...));
    };
    const bool is_symbol = table.space == ptx::Space::constant || table.space == ptx::Space::global;
    const bool in_bank = uses_constant_cache(path);
    if (table.space == ptx::Space::pointer) {
      say(path == Path::ldg || path == Path::global
              ? "No launch may write what it reads through {0}; this one did not."
              : "This launch read bytes {1} to {2} of {0}, and wrote none. Size the copy for "
                "every launch.",
          report.first, report.first + report.bytes - 1);
    }
    const bool is_copied = table.space == ptx::Space::pointer
                               ? in_bank || path == Path::texture
                               : table.space == ptx::Space::argument && !is_staged(path) &&
                                     path != Path::constant_indexed;
    if (is_copied) say("The host must copy {0} whenever it changes, which was not timed.");
    if (std::ranges::count(move.captured.refilled, table.name) > 0) {
      say("The program refills {0} between launches. The refill was not timed{1}.",
          path == Path::texture ? ", and must reach the texture too" : "");
    }
    const auto others =
        is_symbol ? other_readers(move, table, kernels) : std::vector<std::string>();
    if (!others.empty() && in_bank != (table.space == ptx::Space::constant)) {
      say("{0} is also read by {1}: the new declaration changes those reads too, unless you keep "
          "both.",
          join_with_and(others));
    }
    if (report.surveyed && report.reads > 0 && !report.in_bounds) {
      say("This launch reads outside {0}, which can fault once it is moved: mend that first.");
    }
  }
  return sentences;
}

}  // namespace readpath::tryout
