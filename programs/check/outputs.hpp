#pragma once

#include "check_record.hpp"

namespace readpath::programs {

/// Fills the counts of copies, and adds the first finding of each kind about them.
void compare_outputs(const Witness& before, const Witness& after, bool repeatable,
                     CheckRecord& checked);

}  // namespace readpath::programs
