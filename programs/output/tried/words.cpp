#include "words.hpp"

#include <cmath>
#include <sstream>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>
#include <readpath/model/text.hpp>

#include "copies.hpp"

namespace readpath::programs {
namespace {

std::string place_in_words(ptx::Language language, Path path) {
  if (language == ptx::Language::cuda) return readpath::name_of(path);
  return path == Path::global ? "a device array" : "shared memory";
}

}  // namespace

std::string reason_of(const Obstacle& obstacle) {
  const std::string& detail = obstacle.detail;
  switch (obstacle.kind) {
    case Obstacle::none:
      break;
    case Obstacle::not_selected:
      return "--kernel or --table leaves it out";
    case Obstacle::no_table:
      return "it reads no table";
    case Obstacle::only_streams:
      return "it reads only streamed inputs, and no table";
    case Obstacle::small_share:
      return "it declares no table, and has under 1% of the GPU time; --kernel tries it anyway";
    case Obstacle::unmovable:
      return "it reads nothing that can be moved: " + detail;
    case Obstacle::no_ptx:
      return "it has no PTX for this GPU; build with -lineinfo, which NVCC_APPEND_FLAGS=-lineinfo "
             "adds to any build";
    case Obstacle::library_code:
      return fmt::format("it belongs to {}, which has no PTX", detail);
    case Obstacle::numba_code:
      return "it has no PTX; add lineinfo=True to its @cuda.jit";
    case Obstacle::loaded_code:
      return "it was loaded as machine code, with no PTX. If you compile it, pass -lineinfo; "
             "for JAX, upgrade it";
    case Obstacle::debug_build:
      return "it is a debug build, whose times mislead; build without -G";
    case Obstacle::surface:
      return "it uses a surface, which cannot be replayed";
    case Obstacle::unreadable_code:
    case Obstacle::missing_tool:
    case Obstacle::capture_failed:
      return detail;
    case Obstacle::unseen_code:
      return "its code was loaded in a way that the capture does not see";
    case Obstacle::unseen_launch:
      return "it was launched in a way that the capture does not see";
    case Obstacle::in_graph:
      return "it runs only in a CUDA graph that could not be stepped, such as one that allocates "
             "memory; launch it once outside the graph";
    case Obstacle::unsteppable:
      return fmt::format("its graph cannot be stepped, as {}; launch it once outside the graph",
                         detail);
    case Obstacle::beside_graph:
      return "it was launched while a CUDA graph was being recorded";
    case Obstacle::kernel_cap:
      return "the capture had its fill of kernels; raise --max-kernels, or use --kernel";
    case Obstacle::byte_cap:
      return fmt::format(
          "its memory takes the capture past its cap; raise --max-bytes{}{}, or use --kernel",
          detail.empty() ? "" : " to at least ", detail);
    case Obstacle::other_launch:
      return "the launch that --launch asks for was not captured";
    case Obstacle::program_ended:
      return "the program ended while it was being captured";
    case Obstacle::replay_failed:
      return "it cannot be replayed alone: " + detail;
    case Obstacle::out_of_memory:
      return detail + " ran out of memory";
    case Obstacle::unfaithful:
      return "its replay writes other bytes than the program's launch did, and so proves nothing";
    case Obstacle::output_unseen:
      return "the program's launch did not end in time for its output to be compared with a replay";
    case Obstacle::untypical:
      return "most of its time is in launches unlike those that were replayed";
    case Obstacle::changes_nothing:
      return "its launch changes no byte, so equal output proves nothing; try --launch N";
    case Obstacle::nothing_checked:
      return "no move of its tables could be run and checked";
    case Obstacle::disturbed:
      return "a profiler or another process disturbed its times; replay it alone on the GPU";
    case Obstacle::out_of_time:
      return "the time went to kernels that matter more; raise --budget, or use --kernel";
  }
  return "";
}

std::string reason_of(const KernelRecord& kernel) {
  if (kernel.saved_verdict && kernel.verdict == Verdict::none) return *kernel.saved_verdict;
  const auto table = std::ranges::find_if(kernel.tables, [](const TableRecord& one) {
    return one.left_out && !one.streamed && one.left_out.kind != LeftOut::not_selected;
  });
  if (kernel.obstacle.kind != Obstacle::unmovable || table == kernel.tables.end()) {
    return reason_of(kernel.obstacle);
  }
  return fmt::format("no table can be moved ({}: {})", name_of(*table), reason_of(*table));
}

std::string reason_of(const TableRecord& table) {
  switch (table.left_out.kind) {
    case LeftOut::none:
      break;
    case LeftOut::not_selected:
      return "--table leaves it out";
    case LeftOut::streamed:
      return "it is a streamed input, not a table";
    case LeftOut::unread:
      return "this launch does not read it";
    case LeftOut::written:
      return "the launch also writes there";
    case LeftOut::unsurveyed:
      return "which of its bytes are read is not known";
    case LeftOut::past_end: {
      const std::string place = place_of(table.past_end.value_or(LineReads{}));
      return fmt::format(
          "the program reads outside it{}, which may fault elsewhere; mend that first",
          place.empty() ? "" : " at " + place);
    }
    case LeftOut::outnumbered:
      return table.left_out.detail + " of the kernel's tables are read more; name it with --table";
    case LeftOut::already_there:
      return "it is on the path of --path already";
    case LeftOut::inexpressible:
      return table.left_out.detail + " offers no move for it";
    case LeftOut::unmovable:
    case LeftOut::worded:
      return table.left_out.detail;
  }
  return "";
}

std::string reason_of(const Standing& standing, double tolerance) {
  const auto differs = [&] {
    return "its output differs from the original's in " +
           counted(static_cast<std::size_t>(standing.amount), "byte");
  };
  switch (standing.kind) {
    case Standing::output_varies:
      return "the kernel's output differs from run to run, and only the rest could be checked";
    case Standing::changes_nothing:
      return reason_of(Obstacle{Obstacle::changes_nothing});
    case Standing::sums_unjudged:
      return "its atomic sums differ, and the original's showed no spread to judge by";
    case Standing::differs:
      return differs();
    case Standing::races:
      return differs() + ", and from run to run: the kernel may have a race";
    case Standing::sum_off:
      return fmt::format("an atomic sum is off by {:.2g}, past the tolerance of {:.2g}",
                         standing.amount, tolerance);
    case Standing::ok:
    case Standing::unchecked:
    case Standing::unsupported:
    case Standing::failed:
      break;
  }
  return standing.detail;
}

std::string sentence_of(const Warning& warning) {
  const auto& [kind, detail, first, second] = warning;
  switch (kind) {
    case Warning::unsurveyed:
      return "Its reads could not be surveyed: " + detail;
    case Warning::machine_code_differs:
      return fmt::format(
          "The program's own machine code takes {} µs, and its PTX compiled here {}. An edit in "
          "the "
          "source may gain more or less.",
          micros(first), micros(second));
    case Warning::machine_code_failed:
      return "The program's own machine code could not be timed: " + detail;
    case Warning::slower_in_program:
    case Warning::faster_in_program:
      return fmt::format("In the program a launch takes {} µs, and its replay {}. {}",
                         micros(first), micros(second),
                         kind == Warning::slower_in_program
                             ? "No move is expected to shorten the excess."
                             : "The launch that was captured may not be typical.");
    case Warning::managed_memory:
      return "Its managed memory was timed as if it were on the GPU already.";
    case Warning::output_varies:
      return fmt::format(
          "It differs from run to run in {} of the {} bytes {}.", with_commas(std::llround(first)),
          with_commas(std::llround(second)),
          detail.empty() ? "of a buffer that it reaches through memory" : "at " + detail);
    case Warning::follows_move:
      return fmt::format("It reads {} too, whose move takes it from {} to {} µs. That is counted.",
                         detail, micros(first), micros(second));
    case Warning::worded:
      break;
  }
  return detail;
}

std::string title_of(const TableRecord& table) {
  if (table.in_source == table.label) return '`' + table.label + '`';
  return table.in_source.empty() ? table.label
                                 : fmt::format("`{}`, {}", table.in_source, table.label);
}

const std::string& name_of(const TableRecord& table) {
  return table.in_source.empty() ? table.label : table.in_source;
}

const char* where_is(const TableRecord& table) {
  return std::array{"in constant memory", "in global memory", "by value", "by pointer",
                    "in local memory"}[static_cast<int>(table.space)];
}

std::string place_of(const LineReads& line) {
  if (line.line == 0) return "";
  return fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.line);
}

std::string micros(double ns) { return format_figure(Metric::time, ns); }

std::string moves_in_words(const KernelRecord& kernel, const VariantRecord& variant) {
  if (!variant.cure.empty()) return cure_in_words(kernel, variant.cure);
  std::map<std::pair<Path, bool>, std::vector<std::string>> by_path;
  for (const auto& [table, path, bulk] : variant.moves)
    add_once(by_path[{path, bulk}], name_of(kernel.tables[table]));
  std::vector<std::string> parts;
  parts.reserve(by_path.size());
  for (const auto& [way, names] : by_path) {
    parts.push_back(join_with_and(names) + " to " + place_in_words(kernel.language, way.first) +
                    (way.second ? " by bulk copy" : ""));
  }
  return join(parts, ", ");
}

std::string launches_in_words(const KernelRecord& kernel) {
  std::vector<std::string> numbers;
  double ns = 0;
  for (const LaunchRecord& launch : kernel.launches) {
    numbers.push_back(with_commas(launch.number) + (launch.cold ? " (cold)" : ""));
    ns += launch.time_ns;
  }
  const bool some_left = ns < 0.995 * kernel.time_ns;
  return fmt::format(
      "launch{} {} of {}{}", numbers.size() == 1 ? "" : "es", join_with_and(numbers),
      with_commas(kernel.launch_count),
      some_left ? ", for " + format_percent(ns / kernel.time_ns) + " of its time" : "");
}

std::vector<std::string> lines_of_diff(const std::string& diff) {
  std::vector<std::string> lines;
  std::istringstream text(diff);
  for (std::string line; std::getline(text, line);) {
    if (line.ends_with('\r')) line.pop_back();
    std::vector<std::string> pieces;
    std::istringstream tabbed(line + '\t');
    for (std::string piece; std::getline(tabbed, piece, '\t');) pieces.push_back(printable(piece));
    lines.push_back(join(pieces, "\t"));
  }
  return lines;
}

}  // namespace readpath::programs
