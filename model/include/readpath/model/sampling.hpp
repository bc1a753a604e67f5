#pragma once

#include <cstddef>

#include <readpath/model/access.hpp>

namespace readpath {

/// About `count` typical warp-wide reads of a run-time pattern. Unlike Indices, it takes no longer
/// for a large table than for a small one.
Trace sample_reads(const Access& access, std::size_t count);

}  // namespace readpath
