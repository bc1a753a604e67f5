// Asks `try` about launches, and takes the snapshots that it orders.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "code/linkers.hpp"
#include "ledger.hpp"
#include "memory_copy.hpp"
#include "watch.hpp"

namespace readpath::capture {

class Recorder {
 public:
  Images images;
  Linkers linkers;
  Resources resources;
  std::map<const void*, CUfunc_cache> cache_preferences;  // which the driver does not tell
  std::uint64_t stream_waits = 0;
  int open_graph_captures = 0;  // while there is one, waiting for the GPU would break it

  /// If it returns true, call after_launch once the launch is queued, before any other.
  bool before_launch(const LaunchCall& call);
  void after_launch(bool queued);
  /// The same for a kernel of a graph that is being launched. `refusal` is null, or says why the
  /// graph cannot be paused there. `run_up_to_it` is called only for a snapshot.
  bool before_node(const LaunchCall& call, const LaunchedCode& code, const char* refusal,
                   const std::function<void()>& run_up_to_it);

 private:
  Obstacle obstacle_to(const LaunchCall& call, const LaunchedCode& code) const;
  /// Asks about the launch, if it is of interest. The note names a memory if one is ordered.
  LaunchNote consult(const LaunchCall& call, const LaunchedCode& code, Watch& watch,
                     const Obstacle& obstacle);
  int cache_preference_of(CUfunction handle, CUfunction function) const;
  Order ask(const LaunchedCode& code);
  bool take(const LaunchCall& call, const LaunchedCode& code, Watch& watch,
            const std::function<void()>& run_up_to_it);
  void tell_snapshot(const Obstacle& obstacle);

  std::map<std::pair<std::uint64_t, std::string>, Watch> watches_;
  Message message_;
  std::optional<MemoryCopy> copy_;
  CUstream stream_ = nullptr;
  std::chrono::steady_clock::time_point began_;
};

}  // namespace readpath::capture
