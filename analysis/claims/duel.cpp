#include "duel.hpp"

#include <fmt/format.h>

#include <readpath/analysis/ranking.hpp>
#include <readpath/analysis/wording.hpp>

namespace readpath::claims {

double Duel::ratio() const { return second.median > 0 ? first.median / second.median : 1; }

bool Duel::wins(double margin) const {
  return is_faster(first, second) && second.median > first.median * (1 + margin);
}

bool Duel::loses(double margin) const {
  return is_faster(second, first) && first.median > second.median * (1 + margin);
}

std::string Duel::text() const {
  return fmt::format("{} against {} {}{}", format_figure(metric, first.median),
                     format_figure(metric, second.median), unit_of(metric),
                     label.empty() ? "" : " (" + label + ")");
}

}  // namespace readpath::claims
