#pragma once

#include <array>
#include <csignal>

#include <sys/types.h>

namespace readpath {

/// While it lives, Ctrl-C, SIGTERM and a hang-up only ask for a stop.
class Interrupt {
 public:
  static constexpr std::array<int, 3> kSignals = {SIGINT, SIGTERM, SIGHUP};

  /// After so many requests, the next one kills.
  explicit Interrupt(int patience = 1);
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt();

  /// The last signal that came, or 0.
  static int signal();
  static int requests();

  /// Ends the process `child` when a stop is asked for, or has been. 0 is none.
  static void pass_on_to(pid_t child);

 private:
  std::array<struct sigaction, kSignals.size()> previous_{};
};

}  // namespace readpath
