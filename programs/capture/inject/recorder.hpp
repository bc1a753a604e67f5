// Asks `try` about launches, and takes the snapshots that it orders.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "images.hpp"
#include "memory_copy.hpp"

namespace readpath::capture {

/// Any of the driver's ways to launch.
struct LaunchCall {
  CUfunction function = nullptr;
  CUstream stream = nullptr;
  void** arguments = nullptr;
  void** extra = nullptr;
  Snapshot shape;
};

/// Sends a message to `try`. The empty order comes back once that has gone.
Order tell(const Message& message);

class Recorder {
 public:
  Images images;
  Resources resources;
  int open_graph_captures = 0;  // while there is one, waiting for the GPU would break it

  /// If it returns true, call after_launch once the launch is queued, before any other.
  bool before_launch(const LaunchCall& call);
  void after_launch(bool queued);

 private:
  struct Watch {
    std::uint64_t launches = 0;
    Order order = {.next_launch = 1};
    std::string obstacle;  // the last that `try` was told
  };

  std::string obstacle_to(const LaunchCall& call, const LaunchedCode& code) const;
  void take(const LaunchCall& call, const LaunchedCode& code, const Order& order);

  std::map<std::pair<std::uint64_t, std::string>, Watch> watches_;
  Message message_;
  std::optional<MemoryCopy> copy_;
  CUstream stream_ = nullptr;
};

}  // namespace readpath::capture
