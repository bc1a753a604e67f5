#include "programs/ptx/cubins/line_table.hpp"

#include <filesystem>
#include <utility>

#include "programs/ptx/binaries/dump_text.hpp"

namespace readpath::ptx {
namespace {

// ptxas also splits a path at a backslash, such as the last one of `d\303\274nn.cu`. The folder
// then ends within a letter of UTF-8.
std::string rejoined(std::string_view directory, std::string_view name) {
  const std::string_view letter =
      directory.substr(std::min(directory.rfind("\\3"), directory.size()));
  const std::size_t bytes = letter < "\\340" ? 2 : letter < "\\360" ? 3 : 4;
  if (!letter.empty() && letter.size() < 4 * bytes && name.starts_with('2')) {
    return std::string(directory).append("\\").append(name);
  }
  return std::filesystem::path(directory) / name;
}

// A linked cubin has a table for each unit, one after the other.
class LineTableReader {
 public:
  std::vector<LineSequence> read(std::string_view section) {
    while (!section.empty()) {
      const std::string_view line = take_line(section);
      if (line.starts_with("The Directory Table:")) {
        read_directories(section);
      } else if (line.starts_with("The File Name Table:")) {
        read_files(section);
      } else {
        read_statement(line);
      }
    }
    return std::move(sequences_);
  }

 private:
  void read_directories(std::string_view& section) {
    directories_ = {{0, ""}};
    for (std::string_view line; !(line = take_line(section)).empty();) {
      directories_.emplace(directories_.size(), line.substr(1));
    }
  }

  void read_files(std::string_view& section) {
    files_.clear();
    take_line(section);  // Entry Dir Time Size Name
    for (std::string_view line; !(line = take_line(section)).empty();) {
      const std::int64_t entry = number_after(take_word(line), "");
      const std::string_view directory = directories_[number_after(take_word(line), "")];
      take_word(line);
      take_word(line);
      files_[entry] = rejoined(directory, line);
    }
  }

  // Each statement says the value that it leaves, so none needs decoding.
  void read_statement(std::string_view line) {
    const auto has = [line](std::string_view words) { return line.find(words) != line.npos; };
    if (has("End of Sequence")) {
      sequences_.push_back({files_, std::exchange(rows_, {})});
      state_ = {.file = 1, .line = 1};
    } else if (has("Set context to ")) {
      state_.caller = number_after(line, "Set context to ");
    } else if (has("Set File Name to entry ")) {
      state_.file = number_after(line, "entry ");
    } else if (has(" to 0x")) {
      state_.address = number_after(line, " to 0x", 16);
    }
    if (has("Line by ")) state_.line = number_after(line.substr(line.find("Line by ")), " to ");
    if (has("Special opcode") || has("  Copy")) rows_.push_back(state_);
  }

  std::map<std::int64_t, std::string_view> directories_;
  std::map<std::int64_t, std::string> files_;
  LineRow state_{.file = 1, .line = 1};
  std::vector<LineRow> rows_;
  std::vector<LineSequence> sequences_;
};

}  // namespace

std::map<std::string_view, LineSequence> read_line_table(std::string_view section,
                                                         std::string_view relocations) {
  std::map<std::int64_t, std::string_view> functions;  // by the offset of a sequence's address
  for (std::string_view line; !(line = take_line(relocations)).empty();) {
    const std::int64_t offset = number_after(take_word(line), "0x", 16);
    functions[offset] = take_word(line);
  }
  std::vector<LineSequence> sequences = LineTableReader().read(section);
  std::map<std::string_view, LineSequence> table;
  if (functions.size() != sequences.size()) return table;  // no line is better than a wrong one
  auto sequence = sequences.begin();
  for (const auto& [offset, function] : functions) table[function] = std::move(*sequence++);
  return table;
}

}  // namespace readpath::ptx
