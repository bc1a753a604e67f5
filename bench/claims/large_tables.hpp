// The groups of suite advice whose tables are too large for constant memory.
#pragma once

#include <vector>

#include <readpath/harness/suite.hpp>

namespace readpath {

std::vector<Group> cluster_groups();
std::vector<Group> stream_hint_groups();

}  // namespace readpath
