#pragma once

#include <string>
#include <vector>

#include <readpath/harness/suite.hpp>

namespace readpath {

/// run_program for a user's one suite. A command line with no command means `run`.
int run_benchmark(int argc, const char* const* argv, const std::string& suite,
                  const std::vector<Group>& groups);

}  // namespace readpath
