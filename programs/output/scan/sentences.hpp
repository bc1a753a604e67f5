// The words for tables and findings, which the text and the JSON share.
#pragma once

#include "programs/scan/scan.hpp"

namespace readpath::scan {

/// "crc_table", "argument 2", "argument 2 at byte 8".
std::string label_of(const ptx::Table& table);

/// Why it cannot be moved, with any name in that demangled.
std::string obstacle_of(const ptx::Table& table);

/// Nothing without -lineinfo.
std::optional<std::string> source_file(const ScannedKernel& kernel, std::uint32_t file,
                                       std::uint32_t line);

/// `fault` and `cure` are shared by many findings; `subject` and `cost` are this one's own.
struct Sentences {
  std::string fault, cure;
  std::string subject;
  std::string cost;  // empty if the run has no figure
};
Sentences tell(const Finding& finding, const ScannedKernel& kernel);

}  // namespace readpath::scan
