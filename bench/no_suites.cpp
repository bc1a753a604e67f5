#include <readpath/bench/suites.hpp>

namespace readpath {

std::vector<Suite> built_in_suites() { return {}; }

std::vector<CompileProbe> compile_probes() { return {}; }

}  // namespace readpath
