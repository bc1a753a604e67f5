// Which launches of a program are captured. It answers the injected library, for all processes.
//
// Which kernels matter is known only when the program ends. So whatever is new is captured while
// that is cheap, later only what is seen to hold time, and the caps are applied to the lightest.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "launch_groups.hpp"
#include "programs/ptx/survey/needs.hpp"

namespace readpath::programs {

struct CaptureLimits {
  std::size_t kernels = 16;
  std::uint64_t bytes = std::uint64_t{4} << 30;
  std::uint64_t launch = 0;  // of each kernel; 0 leaves the choice here
};

/// What a kernel's code says about capturing it.
struct Prospect {
  bool lacks_image = false;  // nothing is known until the library has written it
  capture::Obstacle obstacle;
  std::uint64_t ptx = 0;
  ptx::Needs needs;
  std::vector<capture::Room> pointers;  // that it reads through
  bool only_pointers = false;           // which may all be streamed inputs
};

class LaunchChooser {
 public:
  using Inspect = std::function<Prospect(const capture::Message&)>;
  using Discard = std::function<void(std::uint64_t memory)>;
  /// The answer to Topic::reach; nothing if it cannot tell.
  using Scout = std::function<std::optional<std::vector<capture::Range>>(const capture::Kernel&,
                                                                         const capture::Message&)>;

  LaunchChooser(CaptureLimits limits, Inspect inspect, Scout scout, Discard discard)
      : limits_(limits),
        inspect_(std::move(inspect)),
        scout_(std::move(scout)),
        discard_(std::move(discard)) {}

  capture::Order answer(const capture::Message& message);

  /// Once the program has ended.
  capture::Capture capture() const;

 private:
  struct Followed {
    capture::Kernel kernel;  // without its launches
    std::optional<Prospect> prospect;
    std::map<decltype(capture::Tally().key()), capture::Tally> tallies;
    std::vector<Snapshot> snapshots;
    int attempts = 0;
    double seconds = 0;  // that they took
    bool asked_for_image = false;
    bool recorded_in_graph = false;  // so that its arguments there were seen

    /// Brings its snapshots' weights up to date, and returns the launches that they leave out.
    std::vector<capture::Tally> uncovered();
  };

  Followed& followed_of(const std::string& name, std::uint64_t image);
  void take_news(const capture::News& news);
  capture::Order before_launch(const capture::Message& message);
  bool wants(Followed& followed, const capture::Message& message, capture::Order& order) const;
  bool can_afford(const Followed& followed) const;
  std::vector<capture::Range> wanted_by(const capture::Message& message);
  void keep_snapshot(const capture::Message& message);
  void drop_lightest(Followed& followed);
  bool gives_way(const Followed& other, const Followed& followed) const;
  std::uint64_t bytes_left(const Followed& followed) const;
  void make_room(Followed& followed);
  capture::Habits habits_of(const Followed& followed) const;

  CaptureLimits limits_;
  Inspect inspect_;
  Scout scout_;
  Discard discard_;
  std::map<std::pair<std::string, std::uint64_t>, Followed> kernels_;  // by name and image
  std::map<std::uint64_t, int> rounds_of_scouting_;                    // by memory
  std::set<std::uint64_t> symbol_addresses_;
  std::vector<std::string> faults_;
  std::uint64_t last_memory_ = 0;
  double time_ns_ = 0;
  double seconds_ = 0;  // that all snapshots took
};

}  // namespace readpath::programs
