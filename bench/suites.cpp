#include <readpath/bench/suites.hpp>

namespace readpath {

std::vector<Suite> built_in_suites() {
  return {
      read_suite(),         latency_suite(),     update_suite(),  reuse_suite(),
      argument_suite(),     convolution_suite(), structs_suite(), recurrence_suite(),
      alternatives_suite(), affine_suite(),      advice_suite(),
  };
}

}  // namespace readpath
