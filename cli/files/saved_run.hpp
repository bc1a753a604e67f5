// The result file that a command speaks of.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <readpath/model/result_file.hpp>

namespace readpath::cli {

/// Where `run` saves without --out, relative to the working folder.
inline constexpr const char* kRunsFolder = "runs";

struct SavedRun {
  Run run;
  std::filesystem::path file;
  bool recorded = false;  // it ships with readpath, and says nothing of this machine

  /// "runs/a.json, measured 2026-01-31", or that it is a recorded run and not of this machine.
  std::string origin() const;
};

/// The run that ships with readpath, if it can be found.
std::optional<std::filesystem::path> recorded_run_file();

/// `name` itself, but "h100" and "h200" are the recorded runs unless a file has that name.
std::filesystem::path run_file_named(const std::string& name);

/// Loads `file`, made shareable. Without one: the newest run in ./runs, else the recorded one.
/// Other JSON files there are passed over with a warning. Throws InputError, also for a damaged
/// run.
SavedRun open_run(const std::optional<std::string>& file, Rows rows = Rows::read);

}  // namespace readpath::cli
