#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>
#include <readpath/model/text.hpp>

#include "answers.hpp"
#include "copies.hpp"
#include "document/terminal/lines.hpp"
#include "tried.hpp"
#include "words.hpp"

namespace readpath::programs {
namespace {

// Keeps each text once, with all that it is said of, in the order in which they came.
class Grouped {
 public:
  void add(const std::string& text, const std::string& subject) {
    auto found = std::ranges::find(groups_, text, &Group::first);
    if (found == groups_.end()) found = groups_.insert(found, {text, {}});
    if (std::ranges::count(found->second, subject) == 0) found->second.push_back(subject);
  }

  std::vector<std::string> lines() const {
    constexpr std::size_t kMostSubjects = 6;
    std::vector<std::string> lines;
    for (auto [text, subjects] : groups_) {
      if (subjects.size() > kMostSubjects) {
        subjects[kMostSubjects - 1] = fmt::format("{} more", subjects.size() - kMostSubjects + 1);
        subjects.resize(kMostSubjects);
      }
      lines.push_back(join_with_and(subjects) + ": " + text + (text.ends_with('.') ? "" : "."));
    }
    return lines;
  }

 private:
  using Group = std::pair<std::string, std::vector<std::string>>;
  std::vector<Group> groups_;
};

class TextWriter {
 public:
  TextWriter(const Record& record, std::size_t columns) : record_(record), columns_(columns) {}

  std::string write() {
    if (const std::string headline = headline_of(record_); !headline.empty()) say(0, headline);
    for (const std::string& note : tried_notes(record_)) say(0, note);
    for (const KernelRecord& kernel : record_.kernels) answer(kernel);
    for (const KernelRecord& kernel : record_.kernels) explain(kernel);
    show_patch();
    section("Failed:", failed_);
    section("Warnings:", warnings_);
    section("Not tried:", left_out_);
    if (std::ranges::any_of(record_.kernels, [](const auto& k) { return !k.variants.empty(); })) {
      text_ += '\n';
      say(0,
          fmt::format("Times are of a replayed launch on the {}, or the mean of several.{}{}",
                      record_.gpu, has_doubt_ ? " A time with ? is flagged." : "",
                      lacks_lines_ ? " Build with -lineinfo for source lines and a patch." : ""));
    }
    return text_.substr(std::min(text_.find_first_not_of('\n'), text_.size()));
  }

 private:
  void say(std::size_t indent, const std::string& sentence) {
    const std::string text = std::string(indent, ' ') + printable(sentence);
    for (const std::string& line : lines_within(columns_, text, indent + 2)) text_ += line + '\n';
  }

  std::string title(const KernelRecord& kernel) const {
    const std::size_t longest = std::max<std::size_t>(columns_ * 3 / 4, 16);
    std::string name = kernel.name;
    const std::size_t bracket = name.find('<');
    if (name.size() > longest && bracket != std::string::npos)
      name.replace(bracket, name.size(), "<...>");
    return name.size() > longest ? name.substr(0, longest - 3) + "..." : name;
  }

  void answer(const KernelRecord& kernel) {
    if (kernel.obstacle.kind == Obstacle::library_code) return;  // a note has them all
    if (kernel.variants.empty()) return left_out_.add(reason_of(kernel), title(kernel));
    say(0, title(kernel) + ": " + verdict_of(kernel));
    for (const std::string& sentence : sentences_after_verdict(record_, kernel)) say(2, sentence);
  }

  void explain(const KernelRecord& kernel) {
    const std::string name = title(kernel);
    for (const Warning& warning : kernel.warnings) warnings_.add(sentence_of(warning), name);
    if (kernel.variants.empty()) return;
    text_ += '\n';
    say(0, fmt::format("{}: {}{}", name,
                       kernel.time_share
                           ? format_percent(*kernel.time_share) + " of the program's GPU time, "
                           : "",
                       launches_in_words(kernel)));
    std::set<std::vector<std::size_t>> told;
    for (const VariantRecord& variant : kernel.variants) {
      if (variant.is_original()) continue;
      if (variant.standing.has_failed()) {
        failed_.add(reason_of(variant.standing, kernel.tolerance),
                    fmt::format("{} in {}", moves_in_words(kernel, variant), name));
      }
      if (variant.cure.empty() && told.insert(tables_of(variant)).second) {
        explain_moves(kernel, variant);
      }
    }
    for (const TableRecord& table : kernel.tables) {
      if (table.left_out.kind == LeftOut::inexpressible) describe(kernel, table);
    }
    explain_copies(kernel);
    std::map<std::string, std::vector<std::string>> left;
    for (const TableRecord& table : kernel.tables) {
      const bool is_copy = table.space == ptx::Space::local && !kernel.copies.empty() &&
                           table.left_out.kind == LeftOut::unmovable;
      const bool is_told = table.left_out.kind == LeftOut::inexpressible && kernel.has_no_choice();
      if (table.left_out && !table.streamed && !is_copy && !is_told &&
          table.left_out.kind != LeftOut::unread) {
        add_once(left[reason_of(table)], name_of(table));
      }
    }
    for (const auto& [reason, names] : left)
      left_out_.add(reason, join(names, ", ") + " of " + name);
    if (!kernel.edit.empty()) text_ += "  The edit:\n";
    std::istringstream lines(kernel.edit);
    for (std::string line; std::getline(lines, line);) code(printable(line));
    for (const std::string& sentence : conditions_of(kernel)) say(2, sentence);
    if (kernel.verdict == Verdict::ask) return;
    for (const std::string& sentence : sentences_on_faster(record_, kernel)) say(2, sentence);
  }

  void explain_copies(const KernelRecord& kernel) {
    for (const CopyRecord& copy : kernel.copies) {
      say(2, fmt::format("{}, {} in each thread's local memory", copied_in_words(copy),
                         format_rough_size(static_cast<double>(copy.local.bytes))));
    }
    std::vector<std::string> times;
    for (const VariantRecord& variant : kernel.variants) {
      if (variant.cure.empty() || variant.time_ns.median == 0) continue;
      has_doubt_ |= !variant.flags.empty();
      times.push_back(fmt::format("{} {}{}", steps_in_words(variant.cure),
                                  micros(variant.time_ns.median),
                                  variant.flags.empty() ? "" : "?"));
    }
    if (!times.empty()) say(4, "µs: " + join(times, ", "));
    if (kernel.copy_ns) say(4, "µs: as much again adds " + micros(*kernel.copy_ns));
  }

  // It is neither indented nor wrapped, so that it stays a diff.
  void show_patch() {
    if (record_.diff.empty()) return;
    text_ += "\nThe patch:\n";
    for (const std::string& line : lines_of_diff(record_.diff)) text_ += line + '\n';
  }

  // Code may break at any space; a comment then goes on as one.
  void code(std::string line) {
    const std::string lead = line.starts_with("//") ? "// " : "    ";
    while (4 + width_of(line) > columns_) {
      const std::size_t space = line.rfind(' ', columns_ - 4);
      if (space == std::string::npos || space <= std::max(line.find_first_not_of(' '), lead.size()))
        break;
      text_ += "    " + line.substr(0, space) + '\n';
      line.replace(0, space + 1, lead);
    }
    text_ += "    " + line + '\n';
  }

  static std::vector<std::size_t> tables_of(const VariantRecord& variant) {
    std::vector<std::size_t> tables;
    tables.reserve(variant.moves.size());
    for (const ptx::Move& move : variant.moves) tables.push_back(move.table);
    return tables;
  }

  // All the variants that move the same tables as `first`.
  void explain_moves(const KernelRecord& kernel, const VariantRecord& first) {
    std::vector<std::string> labels;
    for (const ptx::Move& move : first.moves) {
      add_once(labels, name_of(kernel.tables[move.table]));
      if (described_.insert(&kernel.tables[move.table]).second) {
        describe(kernel, kernel.tables[move.table]);
        labels.clear();
      }
    }
    std::vector<const VariantRecord*> timed;
    std::vector<std::string> unfit;
    for (const VariantRecord& variant : kernel.variants) {
      if (tables_of(variant) != tables_of(first)) continue;
      if (variant.time_ns.median > 0) timed.push_back(&variant);
      if (variant.standing.kind == Standing::unsupported) unfit.push_back(paths_of(variant));
    }
    if (timed.empty() && !labels.empty()) return;
    if (!labels.empty()) say(2, join_with_and(labels) + " together");
    std::ranges::sort(timed, {},
                      [](const VariantRecord* variant) { return variant->time_ns.median; });
    std::vector<std::string> times;
    for (const VariantRecord* variant : timed) {
      has_doubt_ |= !variant->flags.empty();
      times.push_back(paths_of(*variant) + ' ' + micros(variant->time_ns.median) +
                      (variant->flags.empty() ? "" : "?"));
    }
    say(4,
        (times.empty() ? "" : "µs: " + join(times, ", ")) +
            (unfit.empty() ? ""
                           : (times.empty() ? "" : "; ") + ("cannot take " + join(unfit, ", "))));
  }

  static std::string paths_of(const VariantRecord& variant) {
    std::vector<std::string> paths;
    paths.reserve(variant.moves.size());
    for (const ptx::Move& move : variant.moves) {
      paths.push_back(readpath::name_of(move.path) + (move.bulk ? " by bulk copy" : ""));
    }
    return std::ranges::count(paths, paths[0]) == std::ssize(paths) ? paths[0] : join(paths, " + ");
  }

  void describe(const KernelRecord& kernel, const TableRecord& table) {
    std::string line =
        fmt::format("{}, {} {}", title_of(table),
                    format_rough_size(static_cast<double>(table.bytes)), where_is(table));
    if (!table.loads.empty() && table.loads[0].passes > 0) {
      const LineReads& worst = table.loads[0];
      const std::string passes = fmt::format("{:.{}g}", worst.passes, 2);
      line += fmt::format(": {} {} a read", passes, passes == "1" ? "pass" : "passes");
      if (worst.line != 0) line += " at " + place_of(worst);
      lacks_lines_ |=
          worst.line == 0 && kernel.language == ptx::Language::cuda && kernel.diff.empty();
    }
    // Numba has a table for each mention of an array.
    if (said_.emplace(&kernel, line).second) say(2, line);
  }

  void section(const char* heading, const Grouped& entries) {
    const std::vector<std::string> lines = entries.lines();
    if (!lines.empty()) text_ += fmt::format("\n{}\n", heading);
    for (const std::string& line : lines) say(2, line);
  }

  const Record& record_;
  std::size_t columns_;
  std::string text_;
  Grouped failed_, warnings_, left_out_;
  std::set<const TableRecord*> described_;
  std::set<std::pair<const KernelRecord*, std::string>> said_;
  bool has_doubt_ = false;
  bool lacks_lines_ = false;
};

}  // namespace

std::string tried_text(const Record& record) {
  constexpr std::size_t kReadableColumns = 80;
  const bool is_chosen = std::getenv("COLUMNS") != nullptr;
  return TextWriter(record,
                    is_chosen ? terminal_width() : std::min(terminal_width(), kReadableColumns))
      .write();
}

}  // namespace readpath::programs
