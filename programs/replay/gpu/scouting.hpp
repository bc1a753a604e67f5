#pragma once

#include "programs/replay/replayer.hpp"

namespace readpath::programs {

/// See Scout. Call it before CUDA starts.
std::vector<capture::Range> scout_on_gpu(const Subject& subject,
                                         const std::vector<capture::Range>& untaken, int device,
                                         const BeginStep& begin_step);

}  // namespace readpath::programs
