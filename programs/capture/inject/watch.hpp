// What the library remembers of one kernel between its launches, each of which passes through here.
#pragma once

#include <optional>
#include <set>
#include <unordered_set>

#include "code/images.hpp"
#include "programs/capture/format/messages.hpp"

namespace readpath::capture {

/// Any of the driver's ways to launch.
struct LaunchCall {
  CUfunction function = nullptr;
  CUstream stream = nullptr;
  void** arguments = nullptr;
  void** extra = nullptr;
  Launch launch;                  // its shape and attributes
  std::uint32_t correlation = 0;  // by which CUPTI names it
};

/// Those that change what a launch does when it runs alone, or how fast.
inline constexpr std::array kKeptAttributes = {
    CU_LAUNCH_ATTRIBUTE_COOPERATIVE, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
    CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
    CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT};

/// Passes over the others.
void keep_attribute(Launch& launch, const CUlaunchAttribute& attribute);

class Watch {
 public:
  Order order = {.follow = true, .next_launch = 1};  // the last
  std::uint64_t launches = 0;

  /// These throw std::runtime_error.
  std::vector<Bytes> arguments_of(const LaunchCall& call, CUfunction function);
  std::uint64_t signature_of(const LaunchCall& call, CUfunction function);

  /// Remembers the signature, while there is room, and says whether `try` should hear of it.
  bool is_new(std::uint64_t signature, const Shape& shape);
  bool remembers(std::uint64_t signature) const { return signatures_.contains(signature); }

  /// Notes how far the allocation reaches behind each pointer that the order names. `frees` counts
  /// up whenever an answer may have gone stale.
  void measure_rooms(const LaunchCall& call, const LaunchedCode& code, std::uint64_t frees);

 private:
  struct Parameter {
    std::size_t offset = 0, bytes = 0;
  };
  struct Measured {
    CUdeviceptr pointer = 0;
    std::uint64_t frees = kNever;
    Room room;
  };

  std::string_view argument(const LaunchCall& call, std::size_t index) const;
  void learn_parameters(CUfunction function);

  std::optional<std::vector<Parameter>> parameters_;
  std::unordered_set<std::uint64_t> signatures_;
  std::set<decltype(Shape().family())> families_;
  std::vector<Measured> measured_;
};

}  // namespace readpath::capture
