// The way into the harness: measures groups of cases on a GPU.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <readpath/harness/suite.hpp>
#include <readpath/model/errors.hpp>
#include <readpath/model/result.hpp>

namespace readpath {

/// This machine, or this build, has no GPU at all. One that cannot be used is an UnavailableError.
class NoGpuError : public UnavailableError {
 public:
  using UnavailableError::UnavailableError;
};

enum class CounterMode { automatic, on, off };

struct MeasureOptions {
  int device = 0;
  CounterMode counters = CounterMode::automatic;
  bool profile = false;  // one launch of each case inside its NVTX range, and no counters
  int repetitions = 9;
  double repetition_ns = 1e6;  // of GPU time
  double warm_up_ns = 1e8;
  bool interleave = true;
};

/// All optional.
struct Observer {
  std::function<void(const std::string&)> note;
  std::function<void(const Run&, std::size_t total_cases)> group_done;
  std::function<bool()> should_stop;
};

/// The run is incomplete if it was stopped, or if an error took the CUDA context with it.
Run measure(const std::vector<Group>& groups, const MeasureOptions& options,
            const Observer& observer = {});

/// Applies a --benchmark_filter as Google Benchmark does, to names that end in /manual_time.
/// Throws InputError if it is invalid or matches nothing.
void apply_benchmark_filter(std::vector<Group>& groups, const std::string& filter);

}  // namespace readpath
