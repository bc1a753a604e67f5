#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <readpath/model/result.hpp>

namespace readpath {

int architecture_of(const Gpu& gpu) {
  return static_cast<int>(
      std::lround(10 * std::clamp(std::atof(gpu.compute_capability.c_str()), 0.0, 99.0)));
}

}  // namespace readpath
