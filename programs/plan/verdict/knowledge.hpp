// What is known of each table beyond the launches that were captured: from the PTX, from the
// source, and from --assume.
#pragma once

#include "programs/plan/candidate.hpp"

namespace readpath::programs {

/// These throw InputError: if it is malformed,
Assumption parse_assumption(const std::string& text);

/// if it names no table, or if the run contradicts it,
void learn(std::vector<Candidate>& candidates, const capture::Capture& capture,
           const std::vector<Assumption>& assumptions, Source& source);

/// or if a replayed launch does.
void hold_against_launch(const Knowledge& knowledge, const capture::Launch& launch,
                         const TableRecord& surveyed, bool is_written);

/// The value of --assume that says so of a table.
std::string assumption_text(const Knowledge& knowledge, Assumption::Kind kind,
                            const std::string& expression = "");

}  // namespace readpath::programs
