#include <algorithm>
#include <iostream>

#include <fmt/format.h>

#include <readpath/model/errors.hpp>
#include <readpath/model/trace_file.hpp>

#include "formats.hpp"
#include "npy_header.hpp"
#include "text/ascii.hpp"

namespace readpath {
namespace {

std::vector<std::string> describe(const TraceFile& file, std::size_t idle, std::size_t per_thread) {
  const auto indices = static_cast<std::size_t>(file.indices);
  std::vector<std::string> notes = {
      fmt::format("The trace has {}{}, in {}.", counted(indices, "index", "indices"),
                  per_thread == 1 ? "" : fmt::format(", {} a thread", per_thread),
                  counted(file.trace.size(), "warp-wide read", "warp-wide reads"))};
  if (const std::size_t lanes = (indices + per_thread - 1) / per_thread % kWarpSize; lanes != 0) {
    notes.push_back(
        fmt::format("The last warp is partial: it has {}.", counted(lanes, "thread", "threads")));
  }
  if (indices % per_thread != 0) {
    notes.push_back(fmt::format("The last thread has only {} of its {} indices.",
                                indices % per_thread, per_thread));
  }
  if (idle != 0) {
    notes.push_back(
        fmt::format("Idle lanes, which make no read, have {} of the indices.", with_commas(idle)));
  }
  return notes;
}

}  // namespace

TraceFile read_trace(std::istream& stream, std::string_view name, const TraceOptions& options) {
  if (options.indices_per_thread < 1 || options.indices_per_thread > kMaxIndicesPerThread) {
    throw InputError(fmt::format("--indices-per-thread: {} is out of range; use 1 to {}",
                                 options.indices_per_thread, with_commas(kMaxIndicesPerThread)));
  }
  ByteSource source(stream, name);
  const IndexList list = source.peek(kNpySignature.size()) == kNpySignature
                             ? read_npy_trace(source, options)
                             : read_text_trace(source, options);
  const auto idle = static_cast<std::size_t>(std::ranges::count(list.values, kIdleLane));
  if (idle == list.values.size()) {
    source.refuse(idle == 0 ? "it holds no indices" : "every lane is idle");
  }

  const auto per_thread = static_cast<std::size_t>(options.indices_per_thread);
  TraceFile file{.trace = into_warps(list.values, per_thread),
                 .indices = static_cast<std::int64_t>(list.values.size())};
  for (const std::uint32_t index : list.values) {
    if (index != kIdleLane) file.largest_index = std::max<std::int64_t>(file.largest_index, index);
  }
  file.notes = describe(file, idle, per_thread);
  file.notes.insert(file.notes.end(), list.notes.begin(), list.notes.end());
  return file;
}

NumberStyle parse_number_style(std::string_view text) {
  return static_cast<NumberStyle>(
      parse_choice(text, {"plain", "hex", "point", "comma"}, "--numbers style"));
}

TraceFile load_trace(const std::filesystem::path& file, const TraceOptions& options) {
  if (file == "-") return read_trace(std::cin, "standard input", options);
  std::ifstream stream = open_input(file);
  return read_trace(stream, file.string(), options);
}

}  // namespace readpath
