// What `readpath scan` prints.
#pragma once

#include <iosfwd>

#include "programs/scan/scan.hpp"

namespace readpath::scan {

/// The kernels without findings share one line, unless `every_load` is set.
void print_text(const Scan& scan, bool every_load, std::ostream& out);
void print_json(const Scan& scan, std::ostream& out);

/// `version` is readpath's.
std::string sarif_of(const Scan& scan, std::string_view version);

}  // namespace readpath::scan
