// Stops a program and all that it has started, as Ctrl-C in its terminal would.
#pragma once

#include <chrono>
#include <optional>

#include "system/process.hpp"

namespace readpath::capture {

/// Make it before the program, while an Interrupt lives.
class Stopper {
 public:
  explicit Stopper(std::optional<double> seconds);
  Stopper(const Stopper&) = delete;
  ~Stopper();

  /// Passes on what is due. Call it often.
  void act();

  /// With which the program was asked to stop, or 0.
  int signal() const { return signal_; }
  /// Whether a process that was asked to stop still runs: a script may end before its server has.
  bool is_waiting() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::vector<pid_t> processes() const;
  void send(int number) const;

  std::optional<Clock::time_point> deadline_;
  Process witness_;
  int requests_ = 0;
  int signal_ = 0;
};

}  // namespace readpath::capture
