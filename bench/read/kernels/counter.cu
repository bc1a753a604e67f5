#include <readpath/harness/over_paths.cuh>

#include "read/counter.hpp"
#include "read/counter_loop.cuh"

namespace readpath {
namespace {
struct CounterTag;
}

StandIns<CounterJob> place_counter_table(Path path, const std::vector<float>& table) {
  StandIns<CounterJob> kernels;
  kernels.read_from(
      place_table<AllPaths<CounterTag>>(path, table.data(), table.size(), [&](auto& owner) {
        using Argument = ArgumentOf<decltype(owner)>;
        kernels.choose(counter_loop<Argument>, filter_loop<Argument>);
      }));
  return kernels;
}

}  // namespace readpath
