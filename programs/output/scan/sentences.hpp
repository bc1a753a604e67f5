// The words for findings, which the text and the JSON share.
#pragma once

#include "programs/ptx/tables/labels.hpp"
#include "programs/scan/scan.hpp"

namespace readpath::scan {

/// Nothing without -lineinfo.
std::optional<std::string> source_file(const ScannedKernel& kernel, std::uint32_t file,
                                       std::uint32_t line);

/// With a slash at its end. Files under it are named from there.
std::string current_folder();

std::string_view title_of(Finding::Kind kind);

/// `fault` and `cure` are shared by many findings; `subject` and `cost` are this one's own.
struct Sentences {
  std::string fault, cure;
  std::string subject;
  std::string cost;  // empty if the run has no figure
};
Sentences tell(const Finding& finding, const ScannedKernel& kernel);

}  // namespace readpath::scan
