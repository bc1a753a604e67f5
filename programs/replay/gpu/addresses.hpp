// Memory at the addresses that the program had, so that the pointers inside its data stay valid.
#pragma once

#include <vector>

#include "programs/capture/format/capture.hpp"
#include "programs/capture/format/ranges.hpp"

namespace readpath::programs {

/// Makes `device` current, maps its memory wherever the image has an allocation, and returns
/// where. That lasts as long as the process. Throws std::runtime_error if an address is taken.
std::vector<capture::Range> occupy_addresses(const capture::MemoryImage& memory, int device);

}  // namespace readpath::programs
