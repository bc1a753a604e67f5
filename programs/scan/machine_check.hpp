// The PTX says what a kernel asks for, and its machine code what ptxas made of that.
#pragma once

#include "programs/scan/scan.hpp"

namespace readpath::scan {

/// Drops each finding whose kind of load the kernel's machine code lacks, and sets `confirmed` on
/// the others of that kernel. Only files with such findings are opened again.
void check_against_machine_code(Scan& scan);

}  // namespace readpath::scan
