#include "output_check.hpp"

#include <cmath>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>

namespace readpath::tryout {

// A move reorders the atomics more than a second run does.
double OutputCheck::tolerance() const { return 8 * spread.largest; }

std::string OutputCheck::reason() const {
  if (spread.bytes != 0 || !std::isfinite(spread.largest)) {
    return "its output differs from run to run, and cannot be checked";
  }
  return changes_nothing
             ? "this launch changes no byte, so equal output proves nothing; try --launch N"
             : "";
}

std::pair<Standing, std::string> OutputCheck::judge(const ptx::Difference& difference) const {
  if (spread.bytes == 0 && difference.bytes != 0) {
    return {Standing::failed,
            "its output differs from the original's in " + counted(difference.bytes, "byte")};
  }
  if (!reason().empty() || difference.largest <= tolerance()) return {standing(), reason()};
  if (tolerance() == 0) {
    return {Standing::unchecked,
            "its atomic sums differ, and the original's showed no spread to judge by"};
  }
  return {Standing::failed,
          fmt::format("an atomic sum is off by {:.2g}, past the tolerance of {:.2g}",
                      difference.largest, tolerance())};
}

}  // namespace readpath::tryout
