#pragma once

#include <vector>

#include <readpath/harness/suite.hpp>

namespace readpath {

/// In the order they run. Empty in a build without CUDA.
std::vector<Suite> built_in_suites();

Suite read_suite();
Suite latency_suite();
Suite update_suite();
Suite reuse_suite();
Suite argument_suite();

}  // namespace readpath
