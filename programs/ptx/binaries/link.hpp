// With -rdc, a unit's kernels may call the functions of other units, and read their tables.
#pragma once

#include <string>
#include <vector>

namespace readpath::ptx {

/// Adds to each unit that has kernels what it takes from other units for the same target, so that
/// it compiles alone. A name that several units define differently stays unresolved. A unit that
/// takes nothing, or that cannot be read, stays as it is.
void link_units(std::vector<std::string>& units);

}  // namespace readpath::ptx
