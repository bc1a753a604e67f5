// Hardware counters, read in-process.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <readpath/model/result.hpp>

namespace readpath {

struct CounterRequest {
  std::vector<std::string> metrics;
  std::function<void()> prepare;  // before each launch, and not counted
  std::function<void()> launch;   // may be called several times; its kernels are added up
};

/// Answers each request. Several cost little more than one, as they share the profiler's passes.
using CounterReader = std::function<std::vector<Figures>(const std::vector<CounterRequest>&)>;

/// For the current device, and requests for any of `metrics` and `optional`; a chip that lacks the
/// latter leaves them out. Both this and the reader throw UnavailableError, with cause and cure.
CounterReader open_counters(const std::vector<std::string>& metrics,
                            const std::vector<std::string>& optional);

/// Takes CUPTI out of the driver, once no reader is left. It cannot be opened again afterwards.
void detach_counters();

}  // namespace readpath
