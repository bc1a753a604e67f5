#pragma once

#include <vector>

#include <readpath/harness/suite.hpp>
#include <readpath/model/declared_launch.hpp>

namespace readpath {

/// In the order they run. Empty in a build without CUDA.
std::vector<Suite> built_in_suites();

/// Those that run only when they are named. Empty in a build without CUDA.
std::vector<Suite> optional_suites();

/// Those of suite kernels, in its order. Empty in a build without CUDA.
std::vector<DeclaredLaunch> declared_launches();

/// What the compiler did with bench/probes during the build. Empty in a build without CUDA.
std::vector<CompileProbe> compile_probes();

}  // namespace readpath
