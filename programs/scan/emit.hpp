#pragma once

#include <filesystem>

#include "programs/scan/scan.hpp"

namespace readpath::scan {

/// Writes each move that needs no run-time fact as KERNEL.TABLE.PATH.ptx, and lists it, or why it
/// was not made, with its kernel. Returns how many files it wrote. Throws InputError.
std::size_t emit_moves(Scan& scan, const std::filesystem::path& folder);

}  // namespace readpath::scan
