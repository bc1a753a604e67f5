// Whether the read loop holds a batch of indices for many rounds, or renews it for every read.
// Holding keeps index arithmetic out of a figure, but must not hide misses.
#pragma once

#include <readpath/model/access.hpp>
#include <readpath/model/result.hpp>

namespace readpath {

/// No GPU's caches are so small that a table for which these are false could outgrow them.
bool may_miss_constant_cache(const Access& access);
bool may_miss_l1(const Access& access, const Gpu& gpu);

bool renews_indices(Path path, const Access& access, const Gpu& gpu);

}  // namespace readpath
