// The sections of the report. A section is left out when it comes back empty, so each adds nothing
// for cases that the run lacks. To add one: write its function, and list it in report.cpp.
#pragma once

#include <string>
#include <vector>

#include <readpath/analysis/caches.hpp>
#include <readpath/analysis/document.hpp>
#include <readpath/analysis/report.hpp>

#include "findings/uniform_cache.hpp"
#include "ranking/groups.hpp"

namespace readpath {

/// One machine's results.
struct Subject {
  explicit Subject(const Run& of) : run(of) {}
  Subject(Subject&&) = default;  // a copy would point into the original

  const Run& run;
  std::vector<RankedGroup> groups = group_cases(run);
  Groups reads = groups_showing(groups, Finding::throughput);
  Groups latencies = groups_showing(groups, Finding::caches);
  std::vector<PathCaches> caches = find_caches(groups);
  std::optional<UniformCache> uniform_cache = find_uniform_cache(groups);
};

/// Plain run-time reads of one element: u32, else the first that the run has.
Groups main_reads(const Subject& subject);

/// The few sentences that say what lies behind the answer. They rest on firm cases only.
std::vector<std::string> headlines(const Subject& subject);

/// Who wins most often among groups of one suite; empty if no firm group says.
std::string winners_sentence(const Groups& groups);

Section answer_section(const Subject& subject);
Section findings_section(const Subject& subject);

Section distinct_section(const Subject& subject);
Section size_section(const Subject& subject);
Section latency_section(const Subject& subject);
Section fixed_section(const Subject& subject);
Section element_section(const Subject& subject);
Section loop_section(const Subject& subject);
Section conditions_section(const Subject& subject);
Section passes_section(const Subject& subject);

/// One for each suite that those above leave out, ours or a user's, as its SuiteInfo describes it.
/// Those that time the host or have a finding come before `between`, and whole workloads after it.
std::vector<Section> suite_sections(const Subject& subject, Section between);

Section claims_section(const Subject& subject);

using Runs = std::vector<const NamedRun*>;

Section problems_section(const Subject& subject, const Runs& runs);
Section machine_section(const Runs& runs);

}  // namespace readpath
