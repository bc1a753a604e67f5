#pragma once

#include "programs/ptx/tables/uses.hpp"

namespace readpath::ptx {

/// By instruction; only those of loads are filled in.
std::vector<Habit> find_habits(const Module& module, const Flow& flow);

}  // namespace readpath::ptx
