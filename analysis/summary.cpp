#include <algorithm>

#include <readpath/analysis/summary.hpp>
#include <readpath/analysis/wording.hpp>

#include "group_tables.hpp"
#include "run_notes.hpp"

namespace readpath {
namespace {

constexpr std::size_t kSmallRunGroups = 40;
constexpr std::size_t kReadRows = 20;
constexpr std::size_t kOtherRows = 6;
constexpr std::size_t kListedCases = 10;

// Every pattern on a small table, then the two extreme patterns as the table grows.
bool is_headline_read(const CaseId& id) {
  const std::int64_t bytes = id.integer("bytes");
  if (id.pattern == "fixed") return bytes <= 48 || bytes == 1024;
  if (id.text("element") != "u32" || !is_plain(id)) return false;
  if (id.pattern == "divergent") {
    const std::int64_t distinct = id.integer("distinct");
    return (bytes == 1024 && id.integer("stride") == 1 && (distinct == 2 || distinct == 8)) ||
           (bytes == 16384 && distinct == 32);
  }
  const bool extreme = id.pattern == "uniform" || id.pattern == "random";
  return bytes == 1024 || (extreme && (bytes == 64 || bytes == 16 << 10 || bytes == 1 << 20));
}

Groups headline_groups(const Groups& groups) {
  if (groups.front()->id.suite != "read") return thinned(groups, kOtherRows);
  const Groups headlines = where(groups, is_headline_read);
  return thinned(headlines.size() < kOtherRows ? groups : headlines, kReadRows);
}

Section suite_section(const Groups& groups, bool whole) {
  const std::string& suite = groups.front()->id.suite;
  const Groups shown = whole ? groups : headline_groups(groups);
  Section section{suite};
  const bool in_full = whole || metric_of(suite) == Metric::cycles;
  section.tables.push_back(in_full ? figure_table(shown) : winner_table(shown));
  if (whole || suite == "read") {
    if (auto passes = passes_table(shown)) section.tables.push_back(std::move(*passes));
  }
  return section;
}

}  // namespace

std::string summary_text(const Run& run, Detail detail) {
  const std::vector<Group> groups = group_cases(run);
  const bool whole = detail == Detail::all || groups.size() <= kSmallRunGroups;

  std::vector<Section> sections = {{"machine", describe_machine(run.context), caveats_of(run)}};
  sections[0].sentences.insert(sections[0].sentences.begin(), tally_of(run));
  for (const std::string& suite : suites_of(groups)) {
    sections.push_back(suite_section(groups_of(groups, suite), whole));
  }

  Section key{"key"};
  if (const std::string legend = legend_of(sections); !legend.empty()) key.sentences = {legend};
  if (!whole) key.sentences.emplace_back("These are selected rows: `readpath show --all` has all.");
  sections.push_back(key);

  for (const Table& list : {unsupported_cases(run), flagged_cases(run)}) {
    const bool wanted = detail == Detail::all || (whole && list.rows.size() <= kListedCases);
    if (wanted && !list.rows.empty()) sections.push_back({.tables = {list}});
  }
  if (const Table failed = failed_cases(run); !failed.rows.empty()) {
    sections.push_back({.tables = {failed}});
  }

  std::vector<std::string> blocks;
  for (const Section& section : sections) {
    if (!section.empty()) blocks.push_back(terminal_text(section));
  }
  return join(blocks, "\n");
}

}  // namespace readpath
