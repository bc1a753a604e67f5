#pragma once

#include <vector>

#include <readpath/harness/suite.hpp>

namespace readpath {

/// In the order they run. Empty in a build without CUDA.
std::vector<Suite> built_in_suites();

/// What the compiler did with bench/probes during the build. Empty in a build without CUDA.
std::vector<CompileProbe> compile_probes();

Suite read_suite();
Suite latency_suite();
Suite update_suite();
Suite reuse_suite();
Suite argument_suite();

Suite convolution_suite();
Suite structs_suite();
Suite recurrence_suite();
Suite alternatives_suite();
Suite affine_suite();
Suite advice_suite();

}  // namespace readpath
