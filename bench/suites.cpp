#include <readpath/bench/suites.hpp>

namespace readpath {

std::vector<Suite> built_in_suites() {
  return {
      read_suite(), latency_suite(), update_suite(), reuse_suite(), argument_suite(),
  };
}

}  // namespace readpath
