// The words for each kind in the record, which the terminal, --json and the report share.
#pragma once

#include "programs/plan/record.hpp"

namespace readpath::programs {

/// Clauses, which follow "as" or a colon. Each is empty for a kind that has nothing to say.
std::string reason_of(const Obstacle& obstacle);
std::string reason_of(const KernelRecord& kernel);
std::string reason_of(const TableRecord& table);
std::string reason_of(const Standing& standing, double tolerance);

std::string sentence_of(const Warning& warning);

/// "`curve`, argument 1" in full, and else "curve".
std::string title_of(const TableRecord& table);
const std::string& name_of(const TableRecord& table);
const char* where_is(const TableRecord& table);
/// "crc.cu:31"; empty without -lineinfo.
std::string place_of(const LineReads& line);
std::string micros(double ns);

/// "a and b to shared, c to global".
std::string moves_in_words(const KernelRecord& kernel, const VariantRecord& variant);

/// "launch 2 of 21", or "launches 1 and 3, for 96% of its time".
std::string launches_in_words(const KernelRecord& kernel);

/// Safe to print, with their tabs.
std::vector<std::string> lines_of_diff(const std::string& diff);

}  // namespace readpath::programs
