#include "replayer.hpp"

namespace readpath::programs {

Bench gpu_bench(int /*device*/) {
  return {[]() -> Run {
    throw NoGpuError(
        "no GPU can be tried: this program was built without a CUDA toolkit that has CUPTI 12.6 or "
        "later; install one and build again");
  }};
}

}  // namespace readpath::programs
