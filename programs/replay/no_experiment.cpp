#include "experiment.hpp"

namespace readpath::cli {

std::string usable_gpu(int /*device*/) {
  throw NoGpuError(
      "no GPU can be tried: this program was built without a CUDA toolkit that has CUPTI 12.6 or "
      "later; install one and build again");
}

tryout::Tried run_experiment(const Experiment& experiment, const BeginStep& /*begin_step*/) {
  return {{usable_gpu(experiment.options.device)}};
}

}  // namespace readpath::cli
