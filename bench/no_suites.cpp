#include <readpath/bench/suites.hpp>

namespace readpath {

std::vector<Suite> built_in_suites() { return {}; }

}  // namespace readpath
