// The driver's calls that the capture follows, and what each means to it.
#pragma once

#include <functional>
#include <map>

#include "cupti.hpp"
#include "recorder.hpp"

namespace readpath::capture {

/// Each takes CUPTI's record of the call's arguments.
struct DriverCalls {
  template <class Signature>
  using ById = std::map<CUpti_CallbackId, std::function<Signature>>;

  ById<LaunchCall(const void*)> launches;
  ById<void(Recorder&, const void*)> before;
  ById<void(Recorder&, const void*, bool succeeded)> after;
};

DriverCalls followed_calls();

}  // namespace readpath::capture
