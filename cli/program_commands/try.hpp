#pragma once

#include <readpath/cli/command.hpp>

#include "programs/capture/recording.hpp"
#include "programs/replay/replayer.hpp"

namespace readpath::cli {

/// What `try` needs a GPU for.
struct TryParts {
  std::function<programs::Bench(int device)> bench = programs::gpu_bench;
  std::function<std::filesystem::path()> library = capture::capture_library;
};

/// `words` is the command line, which --out records.
Command try_command(std::vector<std::string> words, TryParts parts = {});

}  // namespace readpath::cli
