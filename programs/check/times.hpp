#pragma once

#include "check_record.hpp"

namespace readpath::programs {

/// Fills the kernels and the time, and adds a finding if the program is slower.
void compare_times(const Witness& before, const Witness& after, std::optional<double> promised_ns,
                   CheckRecord& checked);

}  // namespace readpath::programs
