// What the runner asks of a GPU. Tests stand in for it, so the runner needs none.
#pragma once

#include <string>
#include <vector>

#include <readpath/harness/trial.hpp>

namespace readpath {

struct Sample {
  double ns = 0;         // of one operation
  double clock_mhz = 0;  // just before it
  bool exposed = false;  // it waited for the GPU, or is so long that another process would cut in
};

class Instrument {
 public:
  virtual ~Instrument() = default;

  /// Launches once, inside the NVTX range if one is named.
  virtual Sample time(const Trial& trial, const std::string& range) = 0;

  /// Keeps every SM busy for `ns`, and longer while the clock still moves. Returns it in MHz.
  virtual double clock_under_load(double ns) = 0;
  /// Keeps the GPU busy for a moment, and says whether another process took a turn on it.
  virtual bool sees_other_work() = 0;

  /// Launches each trial again for the counters of its path. Empty if there are no counters.
  virtual std::vector<Figures> count(const std::vector<const Trial*>& trials) = 0;

  /// Once counters have been read, every CUDA call costs the host more, until they are ended.
  virtual bool slows_host() const = 0;
  virtual void end_counters() = 0;

  /// After an error: whether the CUDA context survived it.
  virtual bool is_usable() = 0;

  virtual bool is_profiled() const = 0;
};

}  // namespace readpath
