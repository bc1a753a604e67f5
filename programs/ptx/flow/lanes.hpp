// Which values may differ between the lanes of a warp that run an instruction together.
#pragma once

#include "programs/ptx/flow/code.hpp"

namespace readpath::ptx {

/// All are by instruction.
struct Lanes {
  std::vector<bool> differ;  // what it reads may differ between lanes
  std::vector<bool> in_loop;
  std::vector<bool> counting;  // it is in a loop, and reads something that a loop changes
  std::vector<bool> thinning;  // it counts in a loop that some lanes may leave before others
};

/// `own_memory` marks the loads that may read a thread's own memory, where one address holds
/// another value for each lane.
Lanes compare_lanes(const Code& code, const Lists& readers, const Lists& writers,
                    const std::vector<bool>& own_memory);

}  // namespace readpath::ptx
