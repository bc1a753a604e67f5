// Runs the user's program with the capture library in it.
#pragma once

#include "programs/plan/launches.hpp"

namespace readpath::cli {

struct Recording {
  std::vector<std::string> command;
  std::filesystem::path folder;
  bool output_to_errors = false;  // standard output is ours
};

/// Throws UnavailableError if it is not where an installation or a build puts it.
std::filesystem::path capture_library();

/// Answers the library until the program ends, or an Interrupt ends it. Returns its exit status,
/// or 128 + N after signal N. Throws InputError if it cannot be started.
int record(const Recording& recording, tryout::LaunchChooser& chooser);

}  // namespace readpath::cli
