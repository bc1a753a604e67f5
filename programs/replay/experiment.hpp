// All that `try` does on the GPU with one captured kernel. Each call needs a process of its own.
#pragma once

#include <readpath/harness/measure.hpp>

#include "isolated.hpp"
#include "programs/plan/code_shelf.hpp"

namespace readpath::cli {

inline constexpr const char* kTrySuite = "try";
inline constexpr const char* kOriginalPath = "original";
inline constexpr const char* kMachineCode = "machine_code";

using Rewrite = std::function<decltype(ptx::rewrite)>;

struct Experiment {
  std::filesystem::path folder;
  const capture::Kernel& captured;
  const ModuleCode& code;
  std::string name;  // of its cases and traces
  tryout::Wishes wishes;
  MeasureOptions options;
  bool saves_traces = false;
  Rewrite rewrite;
  /// The steps that ended an earlier attempt, each with its fault. They are not taken again. The
  /// step without a name is one that nothing can do without.
  std::map<std::string, std::string> faults;
};

/// Throws NoGpuError or UnavailableError.
std::string usable_gpu(int device);

tryout::Tried run_experiment(const Experiment& experiment, const BeginStep& begin_step);

}  // namespace readpath::cli
