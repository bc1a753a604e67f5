#include <readpath/harness/measure.hpp>

namespace readpath {
namespace {

[[noreturn]] void refuse() {
  throw NoGpuError(
      "this program was built without a CUDA toolkit, so it only reads results; install one and "
      "build again");
}

}  // namespace

Run measure(const std::vector<Group>& /*groups*/, const MeasureOptions& /*options*/,
            const Observer& /*observer*/) {
  refuse();
}

void apply_benchmark_filter(std::vector<Group>& /*groups*/, const std::string& /*filter*/) {
  refuse();
}

}  // namespace readpath
