// Kernels may wait for launches that we are holding up, so no wait is for ever. Each returns
// whether the work has ended, and throws DriverError if it failed.
#pragma once

#include <chrono>

#include <cuda.h>

namespace readpath::capture {

inline constexpr std::chrono::seconds kLongestWait{10};

bool drains(CUstream stream);

/// All of the current context's, but it waits less long.
bool let_other_streams_end();

}  // namespace readpath::capture
