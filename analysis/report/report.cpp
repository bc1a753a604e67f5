// Which sections the report has, and in what order.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>

#include "cohorts.hpp"
#include "findings/run_notes.hpp"
#include "parts.hpp"

namespace readpath {
namespace {

// Further GPUs or toolkits appear side by side, but are not drawn in full: that would take minutes.
constexpr std::size_t kDrawnCohorts = 4;

// A report of so few measurements hides none of them.
constexpr std::size_t kOpenSections = 4;

std::vector<Section> measurement_sections(const Subject& subject) {
  std::vector<Section> sections;
  for (const auto section_of : {distinct_section, size_section, latency_section, loop_section,
                                fixed_section, element_section, conditions_section}) {
    sections.push_back(section_of(subject));
  }
  for (Section& section : suite_sections(subject, passes_section(subject))) {
    sections.push_back(std::move(section));
  }
  std::erase_if(sections, [](const Section& section) { return section.empty(); });
  for (Section& section : sections)
    section.folded = section.folded && sections.size() > kOpenSections;
  return sections;
}

std::vector<std::string> warnings_of(const Runs& runs) {
  std::map<std::string, std::vector<std::string>> files_by_warning;
  for (const NamedRun* named : runs) {
    std::vector<std::string> warnings = caveats_of(named->run);
    if (const std::size_t failed = failed_cases(named->run).rows.size(); failed > 0) {
      warnings.push_back(counted(failed, "case") + " failed: see the list near the end.");
    }
    for (const std::string& warning : warnings) files_by_warning[warning].push_back(named->name);
  }
  std::vector<std::string> warnings;
  for (const auto& [warning, files] : files_by_warning) {
    const std::string where = files.size() > 3 ? counted(files.size(), "file") : join(files, ", ");
    warnings.push_back(runs.size() == 1 ? warning : fmt::format("{}: {}", where, warning));
  }
  return warnings;
}

Part cohort_part(const Cohort& cohort, bool drawn) {
  const Subject subject(cohort.typical);
  Part part{cohort.name,
            "Where should a read-only table live on " + cohort.name + "?",
            {},
            warnings_of(cohort.runs)};
  const NamedRun& first = *cohort.runs.front();
  part.sources = {cohort.runs.size() == 1
                      ? first.origin + "."
                      : fmt::format("The median of {} runs, case by case.", cohort.runs.size()),
                  tally_of(cohort.typical)};
  part.sections = {answer_section(subject), spread_section(cohort), findings_section(subject)};
  if (drawn) {
    // Common advice is about reads. A user's own suite comes before it.
    if (!subject.reads.empty()) part.sections.push_back(claims_section(subject));
    for (Section& section : measurement_sections(subject))
      part.sections.push_back(std::move(section));
    if (subject.reads.empty()) part.sections.push_back(claims_section(subject));
  } else {
    for (Section& section : part.sections) section.charts.clear();
  }
  part.sections.push_back(problems_section(subject, cohort.runs));
  part.sections.push_back(machine_section(cohort.runs));
  std::erase_if(part.sections, [](const Section& section) { return section.empty(); });
  return part;
}

Part program_part(const NamedRun& named) {
  const RunContext& context = named.run.context;
  Part part{context.gpu.name + ", " + named.name,
            "Where should this program's tables live on " + context.gpu.name + "?",
            {named.origin + ".", context.command},
            named.tried_notes,
            named.tried_sections};
  for (const std::string& warning : warnings_of({&named})) part.warnings.push_back(warning);
  part.sections.push_back(problems_section(Subject(named.run), {&named}));
  part.sections.push_back(machine_section({&named}));
  std::erase_if(part.sections, [](const Section& section) { return section.empty(); });
  return part;
}

// The first part's figures keep their plain names, however many follow. Of each further part, only
// the answer and the outliers stay open.
void append(Part part, std::vector<Part>& parts) {
  if (!parts.empty()) {
    const std::string suffix = fmt::format("-{}", parts.size() + 1);
    for (Section& section : part.sections) {
      section.folded = section.id != "answer" && section.id != "spread";
      section.id += suffix;
      for (Chart& chart : section.charts) chart.name += suffix;
    }
  }
  parts.push_back(std::move(part));
}

}  // namespace

std::vector<Part> report_parts(const std::vector<NamedRun>& runs) {
  Runs measured;
  for (const NamedRun& named : runs) {
    if (named.tried_sections.empty()) measured.push_back(&named);
  }
  const std::vector<Cohort> cohorts = form_cohorts(measured);
  std::vector<Part> parts;
  for (const Cohort& cohort : cohorts)
    append(cohort_part(cohort, parts.size() < kDrawnCohorts), parts);
  // A verdict of `try` rests on its own run, so these are never merged.
  for (const NamedRun& named : runs) {
    if (!named.tried_sections.empty()) append(program_part(named), parts);
  }
  if (cohorts.size() > 1) {
    std::vector<Section>& first = parts.front().sections;
    first.insert(first.begin() + 1, side_by_side_section(cohorts));
  }
  return parts;
}

}  // namespace readpath
