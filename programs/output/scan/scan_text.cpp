// The answer, the findings under their cures, the other kernels, and then the notes. Only prose
// is wrapped: a line that names a place starts with it and stays whole, so that editors follow it.
#include <algorithm>
#include <array>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include <readpath/analysis/document.hpp>
#include <readpath/analysis/wording.hpp>
#include <readpath/model/text.hpp>

#include "print.hpp"
#include "sentences.hpp"

namespace readpath::scan {
namespace {

// Values by key, in the order in which the keys first came.
template <class Value>
class FirstSeen {
 public:
  std::size_t index_of(const std::string& key) {
    const auto [entry, added] = indices_.try_emplace(key, items.size());
    if (added) items.emplace_back(key, Value());
    return entry->second;
  }
  Value& operator[](const std::string& key) { return items[index_of(key)].second; }

  std::vector<std::pair<std::string, Value>> items;

 private:
  std::unordered_map<std::string, std::size_t> indices_;
};

std::string abridged(std::string_view name) {
  constexpr std::size_t kLongest = 48;
  const std::size_t arguments = name.find('<');
  if (name.size() <= kLongest || arguments == std::string_view::npos) return std::string(name);
  return fmt::format("{}<...>", name.substr(0, arguments));
}

// Overloads keep their parameters.
std::vector<std::string> short_names(const std::vector<ScannedKernel>& kernels) {
  std::vector<std::string> names;
  names.reserve(kernels.size());
  std::unordered_map<std::string, std::set<std::string_view>> overloads;
  for (const ScannedKernel& kernel : kernels) {
    overloads[names.emplace_back(ptx::short_name(kernel.name))].insert(kernel.demangled);
  }
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (overloads[names[i]].size() > 1) names[i] = kernels[i].demangled;
  }
  return names;
}

std::string describe_table(const ptx::Table& table) {
  if (table.texture) return label_of(table) + " (texture)";
  return fmt::format(
      "{} ({}{})", label_of(table), ptx::name_of(table.space),
      table.bytes ? ", " + format_rough_size(static_cast<double>(*table.bytes)) : "");
}

// Their reads are among those that are not followed.
std::string describe_targets(const ptx::Module& module, const ptx::Table& table) {
  if (table.space != ptx::Space::constant && table.space != ptx::Space::global) return "";
  if (table.variable >= module.variables.size()) return "";  // a function declares it
  FirstSeen<int> targets;
  for (const std::string_view name : module.variables[table.variable].mentions) {
    if (module.symbols.contains(name)) targets.index_of(ptx::demangle(name));
  }
  std::vector<std::string> names;
  names.reserve(targets.items.size());
  for (const auto& target : targets.items) names.push_back(target.first);
  return names.empty() ? "" : ", which points to " + join_with_and(names);
}

std::string_view words_for(Outlook outlook) {
  return std::array{"no PTX", "see above", "not all reads could be followed",
                    "only `readpath try` can tell", "nothing to gain"}[static_cast<int>(outlook)];
}

class TextPrinter {
 public:
  TextPrinter(const Scan& scan, std::ostream& out)
      : scan_(scan), out_(out), names_(short_names(scan.kernels)) {}

  void print(bool every_load) {
    prose(scan_.baseline ? answer_since(*scan_.baseline) : answer());
    print_findings();
    if (every_load) {
      out_ << '\n';
      for (std::size_t i = 0; i < scan_.kernels.size(); ++i) print_kernel(i);
    } else {
      print_quiet_kernels();
    }
    out_ << '\n';
    print_notes();
  }

 private:
  void line(std::string_view text) { out_ << printable(text) << '\n'; }
  void prose(const std::string& text) { out_ << terminal_prose(text); }

  std::string place_of(const ScannedKernel& kernel, std::uint32_t file, std::uint32_t at) const {
    const auto source = source_file(kernel, file, at);
    if (!source) return scan_.inputs[kernel.input].file;
    return fmt::format("{}:{}", source->substr(source->starts_with(here_) ? here_.size() : 0), at);
  }

  std::size_t count(Outlook outlook) const {
    return std::ranges::count(scan_.kernels, outlook, &ScannedKernel::outlook);
  }

  std::string answer() const {
    const std::size_t read = scan_.kernels.size() - count(Outlook::no_ptx);
    if (read == 0) return "No tables can be found without PTX; the last lines say how to add it.";
    const std::string kernels = counted(read, "kernel");
    if (count(Outlook::nothing_to_gain) == scan_.kernels.size()) {
      return fmt::format("Found nothing to gain in {}.", kernels);
    }
    if (count(Outlook::findings) == 0) return fmt::format("No findings in {}.", kernels);
    return fmt::format("{} of {} may gain; the worst comes first.", count(Outlook::findings),
                       kernels);
  }

  std::string answer_since(const std::string& baseline) const {
    const auto fresh = std::ranges::count_if(scan_.findings, &Finding::is_new);
    const auto known = std::ranges::count(scan_.findings, false, &Finding::minor) - fresh;
    return fmt::format("{} since {}{}.",
                       fresh == 0 ? "No new finding" : counted(fresh, "new finding"), baseline,
                       known == 0 ? "" : ", besides " + counted(known, "known one"));
  }

  // A table's loads in one file share a line, and so do the instances of a template.
  void print_findings() {
    struct Row {
      std::string place, subject, cost;
      std::set<std::size_t> kernels;
      std::set<std::uint32_t> lines;
    };
    struct Group {
      FirstSeen<Row> rows;
      FirstSeen<int> lacks, cures;
    };
    FirstSeen<Group> groups;
    for (const Finding& finding : scan_.findings) {
      if (scan_.baseline && !finding.is_new) continue;
      const ScannedKernel& kernel = scan_.kernels[finding.kernel];
      const Sentences told = tell(finding, kernel);
      Group& group = groups[told.fault];
      group.cures.index_of(told.cure);
      if (told.cost.empty()) group.lacks.index_of(finding.price.lacking);
      const std::string place = place_of(kernel, finding.file, finding.line);
      const std::string_view name = names_[finding.kernel];
      Row& row = group.rows[fmt::format("{} {} {} {}", place.substr(0, place.rfind(':')),
                                        name.substr(0, name.find('<')), told.subject, told.cost)];
      if (row.kernels.empty()) row = {place, told.subject, told.cost};
      row.kernels.insert(finding.kernel);
      row.lines.insert(finding.line);
    }
    for (const auto& [fault, group] : groups.items) {
      const auto& rows = group.rows.items;
      const bool one_cost =
          rows.size() > 1 && std::all_of(rows.begin(), rows.end(), [&](auto& row) {
            return row.second.cost == rows[0].second.cost;
          });
      out_ << '\n';
      prose(fault);
      for (const auto& [ignored, row] : rows) {
        const std::size_t more = row.kernels.size() - 1;
        line(
            fmt::format("{}: {}{}: {}{}{}", row.place, abridged(names_[*row.kernels.begin()]),
                        more == 0 ? "" : fmt::format(" and {} more", more), row.subject,
                        row.lines.size() == 1 ? "" : fmt::format(", on {} lines", row.lines.size()),
                        one_cost || row.cost.empty() ? "" : ": " + row.cost));
      }
      if (one_cost && group.lacks.items.empty()) prose("Cost of each: " + rows[0].second.cost);
      for (const auto& lack : group.lacks.items) prose(fmt::format("No figure: {}.", lack.first));
      for (const auto& cure : group.cures.items) prose("Cure: " + cure.first);
    }
  }

  void print_loads(const ScannedKernel& kernel, const ptx::Table& table) {
    std::map<std::tuple<std::uint32_t, std::uint32_t, ptx::Index, int>, std::size_t> alike;
    for (const ptx::Load& load : table.loads)
      ++alike[{load.file, load.line, index_of(load), load.width}];
    for (const auto& [key, count] : alike) {
      const auto& [file, at, index, width] = key;
      line(fmt::format("    {}{}{}, {}", at == 0 ? "" : place_of(kernel, file, at) + ": ",
                       counted(count, "load"), width == 0 ? "" : fmt::format(" of {} B", width),
                       ptx::name_of(index)));
    }
  }

  void print_kernel(std::size_t index) {
    const ScannedKernel& kernel = scan_.kernels[index];
    if (!kernel.module) {
      const ptx::Resources& used = *kernel.resources;
      return line(fmt::format("{}: no PTX; {} registers, {} B shared, {} B local", names_[index],
                              used.registers, used.shared_bytes, used.local_bytes));
    }
    line(fmt::format("{}: {}", kernel.demangled,
                     words_for(kernel.all_followed() ? kernel.outlook : Outlook::not_followed)));
    for (const ptx::Table& table : kernel.facts.tables) {
      const std::string mark =
          table.obstacle.empty()
              ? ""
              : fmt::format(" cannot be moved [{}]", obstacles_.index_of(obstacle_of(table)) + 1);
      line(fmt::format("  {}{}{}", describe_table(table), describe_targets(*kernel.module, table),
                       mark));
      print_loads(kernel, table);
    }
  }

  // A few kernels are named, and more are counted.
  void print_quiet_kernels() {
    constexpr std::size_t kMostNamed = 3;
    std::map<Outlook, std::vector<std::string>> quiet;
    for (std::size_t i = 0; i < scan_.kernels.size(); ++i) {
      const Outlook outlook = scan_.kernels[i].outlook;
      if (outlook != Outlook::findings) quiet[outlook].push_back(abridged(names_[i]));
    }
    if (quiet.empty() || count(Outlook::nothing_to_gain) == scan_.kernels.size()) return;
    std::vector<std::string> parts;
    parts.reserve(quiet.size());
    for (const auto& [outlook, names] : quiet) {
      parts.push_back(fmt::format(
          "{} in {}", words_for(outlook),
          names.size() <= kMostNamed ? join_with_and(names) : counted(names.size(), "kernel")));
    }
    out_ << '\n';
    prose(fmt::format("Without findings: {}. --all lists them.", join(parts, "; ")));
  }

  void print_notes() {
    for (std::size_t i = 0; i < obstacles_.items.size(); ++i) {
      prose(fmt::format("[{}] {}", i + 1, obstacles_.items[i].first));
    }
    if (std::any_of(scan_.findings.begin(), scan_.findings.end(),
                    [](const Finding& finding) { return finding.price.slowdown.has_value(); })) {
      prose(fmt::format("Cycles are for one warp's read. Costs are predicted for {}, from {}.",
                        scan_.gpu, scan_.origin));
    }
    FirstSeen<std::vector<std::string>> notes;
    for (const Input& input : scan_.inputs) {
      if (!input.architectures.empty()) {
        const std::string others = join_with_and(input.passed_over);
        notes[fmt::format("read the PTX for {}{}", join_with_and(input.architectures),
                          others.empty()
                              ? ""
                              : fmt::format(", which fits {} better than {}", scan_.gpu, others))]
            .push_back(input.file);
      }
      for (const std::string& note : input.notes) notes[note].push_back(input.file);
    }
    for (const auto& [note, files] : notes.items) {
      prose(fmt::format("{}: {}", join_with_and(files), note));
    }
  }

  const Scan& scan_;
  std::ostream& out_;
  std::vector<std::string> names_;
  std::string here_ = current_folder();
  FirstSeen<int> obstacles_;
};

}  // namespace

void print_text(const Scan& scan, bool every_load, std::ostream& out) {
  TextPrinter(scan, out).print(every_load);
}

}  // namespace readpath::scan
