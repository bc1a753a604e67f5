// The report of one or more runs, decided but not yet drawn.
#pragma once

#include <string>
#include <vector>

#include <readpath/analysis/document.hpp>
#include <readpath/model/result.hpp>

namespace readpath {

struct NamedRun {
  std::string name;    // tells it from the other runs of the report
  std::string origin;  // its file, its date, and whether it is a recorded run
  Run run;
  /// Of a result of `try`, whose page is worded elsewhere.
  std::vector<Section> tried_sections;
  std::vector<std::string> tried_notes;
};

/// The document that plots/ draws. There is at least one run.
std::string report_json(const std::vector<NamedRun>& runs);

/// One row for each case of each run.
std::string report_csv(const std::vector<NamedRun>& runs);

}  // namespace readpath
