#include "programs/ptx/cubins/source_lines.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace readpath::ptx {
namespace {

constexpr const char* kInlinedName = "$L__inlined";  // `.loc` must name the function; none reads it

struct Frame {
  std::size_t file = 0;
  std::int64_t line = 0;
  auto operator<=>(const Frame&) const = default;  // NOLINT(modernize-use-nullptr)
};
using Frames = std::vector<Frame>;  // the outermost first

// An instruction of the machine code.
struct Sighting {
  Frames first;  // of the rows at its address. That of a function's start is the function's own,
  Frames last;   // and the last is the instruction's
};

class LineRestorer {
 public:
  explicit LineRestorer(const Module& module) : module_(module), counted_(module.storage->data()) {}

  void add(const LinePair& function) {
    const LineSequence& source = *function.source;
    for (const auto& [entry, name] : source.files) files_.try_emplace(name, files_.size() + 1);
    const std::vector<LineRow>& rows = function.ptx->rows;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i + 1 < rows.size() && rows[i + 1].address == rows[i].address) continue;
      const auto is_before = [&](const LineRow& row) { return row.address < rows[i].address; };
      const auto is_at = [&](const LineRow& row) { return row.address == rows[i].address; };
      const auto first = std::ranges::partition_point(source.rows, is_before);
      const auto end = std::find_if_not(first, source.rows.end(), is_at);
      if (end == source.rows.begin()) continue;
      sightings_.emplace(rows[i].line, Sighting{frames_of(source, *std::min(first, end - 1)),
                                                frames_of(source, *(end - 1))});
    }
  }

  std::string write() {
    for (std::size_t i = 0; i < module_.items.size(); ++i) {
      const Item& item = module_.items[i];
      if (item.kind == Item::section) edits_.items[i] = "";
      if (item.kind == Item::function && !files_.empty()) place_function(item.index);
    }
    std::string text = print(module_, edits_);
    if (files_.empty()) return text;
    for (const auto& [name, number] : files_) {
      text += fmt::format(".file {} \"{}\"\n", number, name);  // ptxas has kept its escapes
    }
    return text + fmt::format(".section .debug_str\n{{\n{}:\n.b8 0\n}}\n", kInlinedName);
  }

 private:
  Frames frames_of(const LineSequence& source, const LineRow& innermost) const {
    Frames frames;
    for (const LineRow* row = &innermost;; row = &source.rows[row->caller - 1]) {
      const auto file = source.files.find(row->file);
      if (file == source.files.end() || row->line <= 0) return {};
      frames.insert(frames.begin(), {files_.at(file->second), row->line});
      if (row->caller == 0) return frames;
      if (row->caller < 0 || row->caller > row - source.rows.data()) return {};
    }
  }

  // Places must be asked for in the order of the text.
  std::int64_t line_at(const char* place) {
    line_ += std::count(counted_, place, '\n');
    counted_ = place;
    return line_;
  }

  static std::string records_of(const Frames& frames) {
    if (frames.empty()) return ".loc 1 0 0\n\t";
    std::string text = fmt::format(".loc {} {} 0\n\t", frames[0].file, frames[0].line);
    for (std::size_t i = 1; i < frames.size(); ++i) {
      text += fmt::format(".loc {} {} 0, function_name {}, inlined_at {} {} 0\n\t", frames[i].file,
                          frames[i].line, kInlinedName, frames[i - 1].file, frames[i - 1].line);
    }
    return text;
  }

  // ptxas does not start a new row for every instruction that it moves, so a few are misplaced.
  Frames commonest_frames(std::int64_t first_line, std::int64_t last_line) const {
    std::map<Frames, int> votes;
    for (auto at = sightings_.lower_bound(first_line);
         at != sightings_.end() && at->first <= last_line; ++at) {
      ++votes[at->second.last];
    }
    const auto most = std::ranges::max_element(votes, {}, [](auto& vote) { return vote.second; });
    return most == votes.end() ? Frames() : most->first;
  }

  // Statements with no blank line between them had one record.
  void place_function(std::uint32_t index) {
    const Function& function = module_.functions[index];
    const std::vector<Statement>& body = function.body;
    if (body.empty()) return;
    const auto start = sightings_.lower_bound(line_at(function.header.data()));
    const std::int64_t first_line = line_at(body[0].start);
    const bool has_start = start != sightings_.end() && start->first < first_line;
    edits_.prologues[index] = records_of(has_start ? start->second.first : Frames());
    const auto end_of = [&](std::uint32_t i) { return body[i].start + body[i].size; };
    for (std::uint32_t first = 0, last = 0; first < body.size(); first = ++last) {
      if (body[first].kind != Statement::instruction) continue;
      while (last + 1 < body.size() && std::count(end_of(last), body[last + 1].start, '\n') < 2) {
        ++last;
      }
      const std::int64_t line = line_at(body[first].start);
      edits_.statements[{index, first}] =
          records_of(commonest_frames(line, line_at(end_of(last)))).append(body[first].text());
    }
  }

  const Module& module_;
  std::map<std::string, std::size_t> files_;         // and their numbers
  std::multimap<std::int64_t, Sighting> sightings_;  // by the line of PTX
  Edits edits_;
  const char* counted_;
  std::int64_t line_ = 1;
};

}  // namespace

std::string with_source_lines(const Module& module, const std::vector<LinePair>& functions) {
  LineRestorer restorer(module);
  for (const LinePair& function : functions) restorer.add(function);
  return restorer.write();
}

}  // namespace readpath::ptx
