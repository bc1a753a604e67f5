#include "report_record.hpp"

#include <cstdint>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

namespace readpath::cli {
namespace {

namespace fs = std::filesystem;

// Empty for a link, a folder or a pipe. Without CRs, which Git may add on Windows.
std::string text_of(const fs::path& file) {
  std::ostringstream stream;
  if (std::error_code error; fs::is_regular_file(fs::symlink_status(file, error))) {
    stream << std::ifstream(file, std::ios::binary).rdbuf();
  }
  std::string text = stream.str();
  std::erase(text, '\r');
  return text;
}

}  // namespace

std::string record_line(const fs::path& file) {
  const std::string text = text_of(file);
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a: std::hash may differ in the next build
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return text.empty() ? "" : fmt::format("{:016x} {}", hash, file.filename().string());
}

WrittenFiles find_written_files(const fs::path& folder) {
  WrittenFiles written;
  const std::string record = text_of(folder / kRecordName);
  written.has_record = record.starts_with(kRecordTitle);
  if (!written.has_record) return written;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const fs::path name = file.filename();
    if (record.find(' ' + name.string() + '\n', record.find('\n')) == std::string::npos) continue;
    const std::string line = record_line(file);
    const bool intact = !line.empty() && record.find(line + '\n') != std::string::npos;
    (intact ? written.intact : written.edited).insert(name);
  }
  return written;
}

}  // namespace readpath::cli
