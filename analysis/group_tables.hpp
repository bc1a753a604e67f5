// Tables with a row for each group. The groups are of one suite, and there is at least one.
#pragma once

#include <optional>

#include <readpath/analysis/document.hpp>

#include "groups.hpp"

namespace readpath {

/// Each contender's figure, winners and ties marked.
Table figure_table(const Groups& groups);

/// Each contender's measured passes; nothing if there are none.
std::optional<Table> passes_table(const Groups& groups);

/// Only the winners, and how far behind the slowest is.
Table winner_table(const Groups& groups);

}  // namespace readpath
