#include "report_folder.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <readpath/model/errors.hpp>

namespace readpath::cli {

namespace fs = std::filesystem;

ReportFolder::ReportFolder(fs::path destination) : destination_(std::move(destination)) {
  try {
    fs::create_directories(destination_);
    draft_.emplace(destination_, ".draft-");
  } catch (const fs::filesystem_error& error) {
    refuse(error.code().message());
  }
}

fs::path ReportFolder::write(const std::string& name, const std::string& text) const {
  std::ofstream stream(draft() / name, std::ios::binary);
  stream << text;
  stream.close();
  if (!stream) refuse(std::strerror(errno));
  return draft() / name;
}

void ReportFolder::publish() const try {
  const WrittenFiles written = find_written_files(destination_);
  Names targets;
  std::string lines;
  for (const fs::path& file : fs::directory_iterator(draft())) targets.insert(file.filename());
  for (const fs::path& name : targets) lines += record_line(draft() / name) + '\n';
  require_ours(targets, written);

  // Both reports are on record while they are mixed, in case this is killed.
  std::string old_lines;
  for (const fs::path& name : written.intact) old_lines += record_line(destination_ / name) + '\n';
  record(old_lines + lines);
  for (const fs::path& name : targets) fs::rename(draft() / name, destination_ / name);
  for (const fs::path& name : written.intact) {
    if (!targets.contains(name)) fs::remove(destination_ / name);
  }
  record(lines);
} catch (const fs::filesystem_error& error) {
  refuse(error.path1().filename().string() + ": " + error.code().message());
}

void ReportFolder::require_ours(const Names& targets, const WrittenFiles& written) const {
  std::vector<std::string> causes;
  const auto check = [&](const fs::path& name) {
    const fs::file_status status = fs::symlink_status(destination_ / name);
    if (!fs::exists(status) || written.intact.contains(name)) return;
    causes.push_back(name.string() + (fs::is_symlink(status)     ? " is a link"
                                      : fs::is_directory(status) ? " is a folder"
                                      : written.edited.contains(name)
                                          ? " has been edited"
                                          : " was not written by readpath"));
  };
  for (const fs::path& name : targets) check(name);
  if (!written.has_record) check(kRecordName);
  if (causes.empty()) return;
  refuse(fmt::format("{}; move {} away, or choose another folder", fmt::join(causes, ", "),
                     causes.size() == 1 ? "it" : "them"));
}

void ReportFolder::record(const std::string& lines) const {
  fs::rename(write(kRecordName, kRecordTitle + ('\n' + lines)), destination_ / kRecordName);
}

void ReportFolder::refuse(const std::string& cause) const {
  throw InputError("--out '" + destination_.string() +
                   "': cannot write the report there: " + cause);
}

}  // namespace readpath::cli
