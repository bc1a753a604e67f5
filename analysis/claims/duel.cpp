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
  const std::string suite = first_case == nullptr ? "" : first_case->id.suite;
  return fmt::format("{} against {} {}{}", format_figure(suite, first.median),
                     format_figure(suite, second.median), unit_of(suite),
                     label.empty() ? "" : " (" + label + ")");
}

}  // namespace readpath::claims
