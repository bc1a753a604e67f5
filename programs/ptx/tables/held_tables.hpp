// Tables behind a pointer that the kernel loads from a symbol, or through a pointer argument.
#pragma once

#include <functional>

#include "programs/ptx/tables/uses.hpp"

namespace readpath::ptx {

/// Nothing for an origin that is written, or never read.
using DescribeTable = std::function<std::optional<Table>(Id origin)>;

/// Appends them to the kernel's tables, from a flow that follows such pointers. Returns whether
/// every read through one is now accounted for.
bool add_held_tables(const Module& module, const Flow& flow, const DescribeTable& describe,
                     Kernel& kernel);

}  // namespace readpath::ptx
