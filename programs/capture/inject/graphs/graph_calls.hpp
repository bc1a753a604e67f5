// The driver's calls that make, change and launch executable graphs.
#pragma once

#include "programs/capture/inject/driver_calls.hpp"

namespace readpath::capture {

void follow_executable_graphs(DriverCalls& calls);

}  // namespace readpath::capture
