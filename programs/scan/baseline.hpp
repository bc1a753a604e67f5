// Which findings an earlier scan already had.
#pragma once

#include "programs/scan/scan.hpp"

namespace readpath::scan {

/// The same after lines move, files are renamed, or the kernel's parameters change.
std::string fingerprint_of(const Finding& finding, const ScannedKernel& kernel);

class Baseline {
 public:
  /// Reads what `scan --json` printed. Throws InputError.
  explicit Baseline(std::string file);

  /// Sets `baseline`, and each finding's `is_new`.
  void compare(Scan& scan) const;

 private:
  std::string file_;
  std::map<std::string, std::multiset<std::string>> known_;  // details, by fingerprint
};

}  // namespace readpath::scan
