// Runs work in a child process, so that a kernel that crashes or hangs costs only its own step.
// The parent must not have started CUDA.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace readpath::cli {

/// The work names what it is about to do, and how many seconds that may take.
using BeginStep = std::function<void(const std::string& name, double seconds)>;

struct Ending {
  std::optional<std::string> result;
  std::string step;   // without a result: the last that began,
  std::string fault;  // and what became of it
};

/// What the work prints on standard output is dropped. An UnavailableError comes through. An
/// Interrupt ends the work.
Ending run_isolated(const std::function<std::string(const BeginStep&)>& work);

}  // namespace readpath::cli
