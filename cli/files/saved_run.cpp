#include "saved_run.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <utility>

#include <readpath/model/errors.hpp>
#include <readpath/model/result_file.hpp>

#include "shareable.hpp"
#include "system/resources.hpp"
#include "terminal/streams.hpp"

namespace readpath::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array kRecordedRuns = {"results/h100.json", "results/h200.json"};

std::vector<std::pair<fs::file_time_type, fs::path>> local_files_newest_first() {
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(kRunsFolder, error)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (hidden || entry.path().extension() != ".json" || !entry.is_regular_file(error)) continue;
    files.emplace_back(entry.last_write_time(error), entry.path());
  }
  std::ranges::sort(files, std::greater());
  return files;
}

// Whether a file that does not load has the key that every run has, or cannot be looked into.
bool may_be_damaged_run(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return true;
  std::string letters;
  for (char letter = 0; letters.size() < kMaxResultBytes && stream >> letter;) {
    if (letter != 0) letters += letter;  // UTF-16 has zeros between them
  }
  return letters.find(R"("readpath":{)") != std::string::npos;
}

bool is_recorded(const fs::path& file) {
  for (const char* name : kRecordedRuns) {
    std::error_code error;
    const std::optional<fs::path> recorded = find_resource(name);
    if (recorded && fs::equivalent(*recorded, file, error)) return true;
  }
  return false;
}

}  // namespace

std::string SavedRun::origin() const {
  const std::string day = run.context.host.date.substr(0, sizeof("2026-01-31") - 1);
  const std::string when = day.empty() ? "" : " " + day;
  if (!recorded) return shareable_path(file) + (day.empty() ? "" : ", measured" + when);
  return "results/" + file.filename().string() + ", recorded" + when +
         " and shipped with readpath: not a measurement of this machine";
}

std::optional<fs::path> recorded_run_file() {
  for (const char* name : kRecordedRuns) {
    if (auto recorded = find_resource(name)) return recorded;
  }
  return std::nullopt;
}

fs::path run_file_named(const std::string& name) {
  std::error_code error;
  if (fs::exists(name, error) && !fs::is_directory(name, error)) return name;
  for (const fs::path recorded : kRecordedRuns) {
    if (recorded.stem() == name) return find_resource(recorded).value_or(name);
  }
  return name;
}

SavedRun open_run(const std::optional<std::string>& file, Rows rows) {
  const auto open = [rows](const fs::path& path) {
    SavedRun saved{load_run(path, rows), path, is_recorded(path)};
    make_shareable(saved.run);
    return saved;
  };
  if (file) return open(run_file_named(*file));
  for (const auto& [time, path] : local_files_newest_first()) {
    try {
      return open(path);
    } catch (const InputError& error) {
      if (may_be_damaged_run(path)) throw;
      tell(std::string("readpath: passed over ") + error.what());
    }
  }
  if (const auto recorded = recorded_run_file()) return open(*recorded);
  throw InputError("no FILE was given, ./runs holds no run, and no recorded run was found");
}

}  // namespace readpath::cli
