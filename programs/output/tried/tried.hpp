// Every way in which a record of `try` is shown, saved and opened.
#pragma once

#include <readpath/analysis/document.hpp>
#include <readpath/model/result.hpp>

#include "programs/plan/record.hpp"

namespace readpath::programs {

std::string tried_text(const Record& record);
std::string tried_json(const Record& record);

/// What went wrong with the run as a whole.
std::vector<std::string> tried_notes(const Record& record);

/// For the report: the verdicts, a section for each kernel that was tried, and one for the others.
std::vector<Section> tried_sections(const Record& record);

/// As a result file keeps it, in `context.readpath.tried`.
JsonText saved_form(const Record& record);

/// Of a run that has one, from any version. Throws InputError, naming `source`.
Record record_in(const Run& run, const std::string& source);

}  // namespace readpath::programs
