// Whose code a kernel without PTX is, since that decides the cure.
#pragma once

#include <string>

#include "programs/capture/format/obstacle.hpp"

namespace readpath::programs {

/// `holder` is the base name of the file with its code, or empty.
capture::Obstacle why_no_ptx(const std::string& kernel, const std::string& holder);

}  // namespace readpath::programs
