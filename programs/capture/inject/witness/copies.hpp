// Copies to the host, in each of the driver's spellings.
#pragma once

#include <functional>
#include <unordered_map>

#include "programs/capture/inject/cupti.hpp"
#include "testimony.hpp"

namespace readpath::capture {

/// By the call's id. Each takes CUPTI's record of the call's arguments.
using WitnessedCalls = std::unordered_map<CUpti_CallbackId, std::function<void(const void*)>>;

/// What to do once each of them has succeeded.
WitnessedCalls copying_calls(Testimony& testimony);

}  // namespace readpath::capture
