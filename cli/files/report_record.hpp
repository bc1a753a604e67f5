// Which files in a report's folder readpath wrote, and may therefore replace or remove.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace readpath::cli {

/// A hidden file in the folder, with a line for each file that was written there.
inline constexpr const char* kRecordName = ".readpath-report";
inline constexpr const char* kRecordTitle = "# What readpath report wrote here: checksum, name";

/// "CHECKSUM NAME", or "" if `file` is no plain, readable file.
std::string record_line(const std::filesystem::path& file);

struct WrittenFiles {
  bool has_record = false;
  std::set<std::filesystem::path> intact;  // names of those that are as they were written
  std::set<std::filesystem::path> edited;
};

WrittenFiles find_written_files(const std::filesystem::path& folder);

}  // namespace readpath::cli
