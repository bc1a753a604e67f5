// Runs the user's program with the capture library in it.
#pragma once

#include <functional>
#include <optional>

#include "programs/capture/format/messages.hpp"

namespace readpath::capture {

struct Recording {
  std::vector<std::string> command;
  std::filesystem::path folder;
  bool output_to_errors = false;  // standard output is ours
  std::optional<double> seconds;  // after which it is asked to stop
  std::filesystem::path library;
  std::vector<std::string> settings;  // NAME=VALUE, for its environment
};

struct Recorded {
  int status = 0;        // 128 + N after signal N
  bool stopped = false;  // by an Interrupt or by the time, and it ended as it should then
  int requests = 0;      // of the Interrupt, that went on stopping it
};

/// Throws UnavailableError if it is not where an installation or a build puts it.
std::filesystem::path capture_library();

/// Answers the library until the program ends. An Interrupt's first request goes to the program,
/// which takes its time; the second kills it. Throws InputError if it cannot be started.
Recorded record(const Recording& recording, const std::function<Order(const Message&)>& answer);

}  // namespace readpath::capture
