#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>
#include <readpath/model/text.hpp>

#include "conclusions.hpp"
#include "document/terminal/lines.hpp"
#include "programs/patch/edit.hpp"
#include "programs/plan/variants.hpp"

namespace readpath::tryout {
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
  TextWriter(const Report& report, std::size_t columns) : report_(report), columns_(columns) {}

  std::string write() {
    for (const std::string& note : report_.notes) say(0, note);
    for (const KernelReport& kernel : report_.kernels) answer(kernel);
    for (const KernelReport& kernel : report_.kernels) explain(kernel);
    section("Failed:", failed_);
    section("Warnings:", warnings_);
    section("Also:", asides_);
    section("Not tried:", left_out_);
    if (std::ranges::any_of(report_.kernels, [](const auto& k) { return !k.variants.empty(); })) {
      text_ += '\n';
      say(0, fmt::format("Times are of one captured launch, with its indices, on the {}.{}{}",
                         report_.gpu, has_doubt_ ? " A time with ? is flagged." : "",
                         lacks_lines_ ? " Build with -lineinfo to see source lines." : ""));
    }
    return text_.substr(std::min(text_.find_first_not_of('\n'), text_.size()));
  }

 private:
  void say(std::size_t indent, const std::string& sentence) {
    const std::string text = std::string(indent, ' ') + printable(sentence);
    for (const std::string& line : lines_within(columns_, text, indent + 2)) text_ += line + '\n';
  }

  std::string title(const KernelReport& kernel) const {
    const std::size_t longest = std::max<std::size_t>(columns_ * 3 / 4, 16);
    std::string name = short_name(kernel.name);
    const std::size_t bracket = name.find('<');
    if (name.size() > longest && bracket != std::string::npos)
      name.replace(bracket, name.size(), "<...>");
    return name.size() > longest ? name.substr(0, longest - 3) + "..." : name;
  }

  void answer(const KernelReport& kernel) {
    if (kernel.variants.empty()) return left_out_.add(kernel.reason, title(kernel));
    say(0, title(kernel) + ": " + verdict_of(kernel));
  }

  void explain(const KernelReport& kernel) {
    const std::string name = title(kernel);
    for (const std::string& warning : kernel.warnings) warnings_.add(warning, name);
    if (kernel.variants.empty()) return;
    text_ += '\n';
    say(0, fmt::format("{}: {}launch {} of {}", name,
                       kernel.time_share < 0
                           ? ""
                           : format_percent(kernel.time_share) + " of the program's GPU time, ",
                       with_commas(kernel.launch), with_commas(kernel.launches)));
    std::set<std::vector<std::size_t>> told;
    for (const Variant& variant : kernel.variants) {
      if (variant.moves.empty()) continue;
      const std::string subject = fmt::format("{} in {}", moves_in_words(kernel, variant), name);
      if (variant.status == Standing::failed) failed_.add(variant.reason, subject);
      if (told.insert(tables_of(variant)).second) explain_moves(kernel, variant);
    }
    std::map<std::string, std::vector<std::string>> left;
    for (const TableReport& table : kernel.tables) {
      const bool unread = table.surveyed && table.reads == 0;
      if (!table.reason.empty() && !table.streamed && !unread)
        left[table.reason].push_back(table.label);
    }
    for (const auto& [reason, labels] : left)
      left_out_.add(reason, join(labels, ", ") + " of " + name);
    if (kernel.edit.empty()) return;
    text_ += "  The edit:\n";
    std::istringstream lines(kernel.edit);
    for (std::string line; std::getline(lines, line);) code(printable(line));
    for (const std::string& sentence : kernel.depends_on) say(2, sentence);
    const auto is_passed_over = [&](const Variant& variant) {
      return replicates(variant) && wins(variant, kernel.variants[kernel.best].time_ns);
    };
    if (std::ranges::any_of(kernel.variants, is_passed_over)) {
      asides_.add(
          "shared_replicated is faster still, for 32 times the shared memory; --path "
          "shared_replicated prints that edit.",
          name);
    }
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

  static std::vector<std::size_t> tables_of(const Variant& variant) {
    std::vector<std::size_t> tables;
    tables.reserve(variant.moves.size());
    for (const ptx::Move& move : variant.moves) tables.push_back(move.table);
    return tables;
  }

  // All the variants that move the same tables as `first`.
  void explain_moves(const KernelReport& kernel, const Variant& first) {
    std::vector<std::string> labels;
    for (const ptx::Move& move : first.moves) {
      labels.push_back(kernel.tables[move.table].label);
      if (described_.insert(&kernel.tables[move.table]).second) {
        describe(kernel.tables[move.table]);
        labels.clear();
      }
    }
    std::vector<const Variant*> timed;
    std::vector<std::string> unfit;
    for (const Variant& variant : kernel.variants) {
      if (tables_of(variant) != tables_of(first)) continue;
      if (variant.time_ns.median > 0) timed.push_back(&variant);
      if (variant.status == Standing::unsupported) unfit.push_back(paths_of(variant));
    }
    if (timed.empty() && !labels.empty()) return;
    if (!labels.empty()) say(2, join_with_and(labels) + " together");
    std::ranges::sort(timed, {}, [](const Variant* variant) { return variant->time_ns.median; });
    std::vector<std::string> times;
    for (const Variant* variant : timed) {
      has_doubt_ |= !variant->flags.empty();
      times.push_back(paths_of(*variant) + ' ' + micros(*variant) +
                      (variant->flags.empty() ? "" : "?"));
    }
    say(4,
        (times.empty() ? "" : "µs: " + join(times, ", ")) +
            (unfit.empty() ? ""
                           : (times.empty() ? "" : "; ") + ("cannot take " + join(unfit, ", "))));
  }

  static std::string paths_of(const Variant& variant) {
    std::vector<std::string> paths;
    paths.reserve(variant.moves.size());
    for (const ptx::Move& move : variant.moves) paths.push_back(name_of(move.path));
    return std::ranges::count(paths, paths[0]) == std::ssize(paths) ? paths[0] : join(paths, " + ");
  }

  void describe(const TableReport& table) {
    std::string line =
        fmt::format("{}, {} {}", table.label, format_rough_size(static_cast<double>(table.bytes)),
                    where_is(table));
    if (!table.loads.empty() && table.loads[0].passes > 0) {
      const LineReads& worst = table.loads[0];
      const std::string passes = fmt::format("{:.{}g}", worst.passes, 2);
      line += fmt::format(": {} {} a read", passes, passes == "1" ? "pass" : "passes");
      if (worst.line != 0) line += " at " + place_of(worst);
      lacks_lines_ |= worst.line == 0;
    }
    say(2, line);
  }

  void section(const char* heading, const Grouped& entries) {
    const std::vector<std::string> lines = entries.lines();
    if (!lines.empty()) text_ += fmt::format("\n{}\n", heading);
    for (const std::string& line : lines) say(2, line);
  }

  const Report& report_;
  std::size_t columns_;
  std::string text_;
  Grouped failed_, warnings_, asides_, left_out_;
  std::set<const TableReport*> described_;
  bool has_doubt_ = false;
  bool lacks_lines_ = false;
};

}  // namespace

std::string report_text(const Report& report, std::size_t columns) {
  return TextWriter(report, columns).write();
}

}  // namespace readpath::tryout
