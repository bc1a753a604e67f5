// A table as its author would name it, where only the PTX is at hand.
#pragma once

#include "programs/ptx/tables/tables.hpp"

namespace readpath::ptx {

/// "crc_table", "argument 2", "argument 2 at byte 8".
std::string label_of(const Table& table);

/// Why it cannot be moved, with any name in that demangled.
std::string obstacle_of(const Table& table);

}  // namespace readpath::ptx
