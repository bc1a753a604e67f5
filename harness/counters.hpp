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
  std::function<void()> prepare;  // finished before counting starts
  std::function<void()> launch;   // its kernels are added up
};

using CounterReader = std::function<std::vector<Figures>(const std::vector<CounterRequest>&)>;

/// For the current device. Both this and the reader throw UnavailableError, with cause and cure.
CounterReader open_counters();

}  // namespace readpath
