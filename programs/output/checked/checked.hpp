// Every way in which a check, and the witness that it rests on, are shown, saved and opened.
#pragma once

#include <readpath/analysis/document.hpp>
#include <readpath/model/result.hpp>

#include "programs/check/check_record.hpp"

namespace readpath::programs {

std::string checked_text(const CheckRecord& checked);
std::string checked_json(const CheckRecord& checked);

/// The verdict and its grounds, a sentence each.
std::vector<std::string> checked_sentences(const CheckRecord& checked);

/// For `show` and the report.
Section baseline_section(const Witness& witness);

/// As a result file keeps it, in `context.readpath.witness`, and a kept capture in its own file.
JsonText saved_witness(const Witness& witness);

/// Throws InputError, naming `source`.
Witness witness_in(const JsonText& saved, const std::string& source);

}  // namespace readpath::programs
