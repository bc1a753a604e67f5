// Asks `try` about launches, and takes the snapshots that it orders.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "memory_copy.hpp"
#include "watch.hpp"

namespace readpath::capture {

class Recorder {
 public:
  Images images;
  Resources resources;
  std::uint64_t stream_waits = 0;
  int open_graph_captures = 0;  // while there is one, waiting for the GPU would break it

  /// If it returns true, call after_launch once the launch is queued, before any other.
  bool before_launch(const LaunchCall& call);
  void after_launch(bool queued);

 private:
  Obstacle obstacle_to(const LaunchCall& call, const LaunchedCode& code) const;
  Order ask(const LaunchedCode& code);
  bool take(const LaunchCall& call, const LaunchedCode& code, Watch& watch);
  void tell_snapshot(const Obstacle& obstacle);

  std::map<std::pair<std::uint64_t, std::string>, Watch> watches_;
  Message message_;
  std::optional<MemoryCopy> copy_;
  CUstream stream_ = nullptr;
  std::chrono::steady_clock::time_point began_;
};

}  // namespace readpath::capture
