// One case, set up on the device and ready to be measured.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <readpath/model/result.hpp>
#include <readpath/path.hpp>

struct CUstream_st;  // what cudaStream_t points to; this header needs no CUDA

namespace readpath {

using Enqueue = std::function<void(CUstream_st*)>;

struct Launch {
  Enqueue enqueue;
  std::optional<KernelInfo> kernel;
};

/// The output is poisoned before the timed launches, and compared after them.
struct Check {
  std::function<void()> poison;
  std::function<std::optional<std::string>()> mismatch;  // the first difference, in words
};

/// Which hardware counters to read, and how to turn them into passes.
struct Counting {
  Path path = Path::global;
  /// Warp-wide table reads in one round. Without it, counters are recorded but passes are not.
  std::optional<double> reads;
  /// Whether the kernel loads much else from global memory, which ldg's and global's counters
  /// cannot tell from the table.
  bool other_global_loads = true;
  /// If false, only `--counters on` spends the time on them.
  bool by_default = true;
  /// Counters also see a kernel's prologue, so a launch that is short in reads is lengthened.
  std::uint32_t min_rounds = 1;
};

struct Trial {
  Launch launch;  // what is timed
  Check check;

  /// Untimed, before every launch. A group's trials are live together and take turns.
  Enqueue before_launch;
  /// Empty the L2 cache before every launch.
  bool cold = false;
  /// Above 1, `launch` enqueues this many operations back to back, and the time is that of one,
  /// including what it costs the host.
  int operations = 1;

  /// For a kernel of adjustable length: the harness chooses how many rounds it runs.
  std::function<void(std::uint32_t)> set_rounds;
  /// Rounds that it needs to be steady, and gets unless that would make a launch too long.
  std::uint32_t steady_rounds = 1;
  /// For a kernel that reads its own clock: the figure of the last launch.
  std::function<double()> cycles;
  /// The same loop without its loads, whose cycles are recorded as control_cycles.
  std::shared_ptr<Trial> control;

  std::optional<Counting> counting;
  Figures details;  // recorded with the case
  /// Adds what only the suite knows to a measured case: predictions and flags.
  std::function<void(CaseResult&)> annotate;
  /// Whatever must live as long as the trial.
  std::vector<std::shared_ptr<const void>> resources;
};

}  // namespace readpath
