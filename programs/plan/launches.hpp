// Which launches of a program are captured. It answers the injected library, for all processes.
#pragma once

#include <functional>
#include <map>

#include "programs/capture/format/messages.hpp"
#include "programs/ptx/survey/needs.hpp"

namespace readpath::tryout {

struct CaptureLimits {
  std::size_t kernels = 16;
  std::uint64_t bytes = std::uint64_t{4} << 30;
  std::uint64_t launch = 0;  // of each kernel; 0 leaves the choice here
};

/// What a kernel's code says about capturing it.
struct Prospect {
  bool lacks_image = false;  // nothing is known until the library has written it
  std::string reason;        // why it is passed over
  std::uint64_t ptx = 0;
  ptx::Needs needs;
  bool only_pointers = false;  // which may all be streamed inputs
};

inline constexpr const char* kNotSelected = "--kernel or --table leaves it out";

class LaunchChooser {
 public:
  using Inspect = std::function<Prospect(const capture::Message&)>;
  using Discard = std::function<void(std::uint64_t snapshot)>;

  LaunchChooser(CaptureLimits limits, Inspect inspect, Discard discard)
      : limits_(limits), inspect_(std::move(inspect)), discard_(std::move(discard)) {}

  capture::Order answer(const capture::Message& message);

  /// Once the program has ended.
  capture::Capture capture() const;
  /// What the library could not do.
  const std::vector<std::string>& failures() const { return failures_; }

 private:
  struct Followed {
    capture::Kernel kernel;
    Prospect prospect;
    int snapshots = 0;  // that were ordered
    bool asked_for_image = false;
  };

  capture::Order before_launch(const capture::Message& message);
  void keep_snapshot(const capture::Message& message);
  bool is_better(const capture::Snapshot& launch, const capture::Snapshot& kept) const;
  capture::Order next_question(const Followed& followed, const capture::Snapshot& launch) const;
  bool has_room(const Followed& followed) const;
  std::uint64_t bytes_left(const Followed& followed) const;

  CaptureLimits limits_;
  Inspect inspect_;
  Discard discard_;
  std::map<std::pair<std::string, std::uint64_t>, Followed> kernels_;  // by name and image
  std::map<std::string, capture::KernelTime> times_;
  std::vector<std::string> failures_;
  std::uint64_t last_snapshot_ = 0;
};

}  // namespace readpath::tryout
