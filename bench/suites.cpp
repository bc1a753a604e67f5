#include <readpath/bench/suites.hpp>

// In the order they run. Each is a function NAME_suite(), in a folder of this one.
#define READPATH_SUITES(SUITE) \
  SUITE(read)                  \
  SUITE(latency)               \
  SUITE(launch)                \
  SUITE(update)                \
  SUITE(reuse)                 \
  SUITE(argument)              \
  SUITE(convolution)           \
  SUITE(structs)               \
  SUITE(recurrence)            \
  SUITE(alternatives)          \
  SUITE(affine)                \
  SUITE(interpolation)         \
  SUITE(advice)

// These run only when they are named.
#define READPATH_OPTIONAL_SUITES(SUITE) SUITE(kernels)

namespace readpath {

#define READPATH_DECLARE(name) Suite name##_suite();
READPATH_SUITES(READPATH_DECLARE)
READPATH_OPTIONAL_SUITES(READPATH_DECLARE)

#define READPATH_MAKE(name) name##_suite(),
std::vector<Suite> built_in_suites() { return {READPATH_SUITES(READPATH_MAKE)}; }

std::vector<Suite> optional_suites() { return {READPATH_OPTIONAL_SUITES(READPATH_MAKE)}; }

}  // namespace readpath
