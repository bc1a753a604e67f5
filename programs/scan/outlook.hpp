// What scan can say besides its findings.
#pragma once

#include "programs/scan/scan.hpp"

namespace readpath::scan {

/// Sets each kernel's `outlook`, once the findings are known.
void judge_kernels(Scan& scan);

/// Adds a note to each input that has a module with more constants than its bank holds.
void note_full_constant_banks(Scan& scan);

}  // namespace readpath::scan
