#pragma once

#include "programs/scan/scan.hpp"

namespace readpath::scan {

/// Adds a file and its kernels. Of a kernel that it has for several architectures, the one that
/// fits `gpu` (90 for compute capability 9.0) best is taken. Throws InputError, and then adds
/// nothing.
void read_input(const std::string& file, int gpu, Scan& scan);

}  // namespace readpath::scan
