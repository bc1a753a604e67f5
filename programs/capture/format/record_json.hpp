// The JSON of what both a capture and a result of `try` hold.
#pragma once

#include <nlohmann/json.hpp>

#include "capture.hpp"
#include "ranges.hpp"

/// Each member under its own name. One that a file lacks keeps its default, so adding a member
/// needs no new format.
#define READPATH_RECORD NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

namespace readpath::capture {

READPATH_RECORD(Obstacle, kind, detail)
READPATH_RECORD(Range, begin, end)
READPATH_RECORD(Shape, grid, block, shared_bytes)

}  // namespace readpath::capture
