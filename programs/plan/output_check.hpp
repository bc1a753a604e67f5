// Whether a variant's output counts as the original's.
#pragma once

#include <utility>

#include "programs/ptx/survey/difference.hpp"
#include "report.hpp"

namespace readpath::tryout {

struct OutputCheck {
  ptx::Difference spread;  // of the original against itself
  bool changes_nothing = false;

  /// For floating-point atomic sums, whose order differs from run to run. All else must be equal.
  double tolerance() const;

  /// Why no output can be checked; empty if it can.
  std::string reason() const;
  Standing standing() const { return reason().empty() ? Standing::ok : Standing::unchecked; }

  std::pair<Standing, std::string> judge(const ptx::Difference& difference) const;
};

}  // namespace readpath::tryout
