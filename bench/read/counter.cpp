#include "counter.hpp"

#include <cmath>

#include <readpath/harness/output.hpp>

#include "common/block_spans.hpp"
#include "read.hpp"

namespace readpath {
namespace {

struct CounterRun {
  CounterRun(TableKernel<CounterJob> loop, const LaunchShape& grid, int entries)
      : kernel(std::move(loop)),
        shape(grid),
        sums(std::size_t{shape.grid.x} * shape.block.x),
        spans(shape.grid.x),
        job{entries, 1, sums.data(), spans.data()},
        launch(kernel.bind(job, shape)) {}

  double reads_per_round() const {
    return static_cast<double>(sums.size()) / kWarpSize * job.entries;
  }

  TableKernel<CounterJob> kernel;
  LaunchShape shape;
  DeviceBuffer<float> sums;
  DeviceBuffer<BlockSpan> spans;
  CounterJob job;
  Launch launch;
};

// The warps of a few large blocks stay in step and share every miss, which hides the cache of
// uniform loads. A GPU full of small blocks, as most launches are, shows it. Staged copies would
// not fit so many blocks.
LaunchShape counter_shape(Path path, int block, const Gpu& gpu) {
  constexpr int kSmallBlock = 128;
  if (is_staged(path)) return shape_for(block, gpu);
  if (block == kDefaultBlock) block = kSmallBlock;
  return {static_cast<unsigned>(gpu.sms * (gpu.threads_per_sm / block)),
          static_cast<unsigned>(block)};
}

}  // namespace

std::vector<float> counter_sums(const std::vector<float>& table, const CounterJob& job) {
  std::vector<float> sums(kCounterLanes);
  for (std::uint32_t round = 0; round < job.rounds; ++round) {
    for (int k = 0; k < job.entries; ++k) {
      for (std::uint32_t lane = 0; lane < kCounterLanes; ++lane) {
        sums[lane] = std::fma(table[k], counter_input(lane), sums[lane]);
      }
    }
  }
  return sums;
}

void without_passes(CaseResult& result) {
  result.passes = {};
  result.details.erase("loads_per_read");
}

TrialFactory open_counter(const std::vector<float>& table, const std::vector<float>& on_device,
                          int block, const Gpu& gpu) {
  return [=](const CaseId& id) {
    const Path path = parse_path(id.path);
    const auto run = std::make_shared<CounterRun>(place_counter_table(path, on_device).only_reads,
                                                  counter_shape(path, block, gpu),
                                                  static_cast<int>(table.size()));
    Trial trial;
    trial.launch = {[run](cudaStream_t stream) { run->launch.enqueue(stream); },
                    run->launch.kernel};
    trial.set_rounds = [run](std::uint32_t rounds) {
      run->job.rounds = rounds;
      run->launch = run->kernel.bind(run->job, run->shape);
    };
    trial.cycles = [run] {
      return busy_cycles(run->spans.download()) / (run->reads_per_round() * run->job.rounds);
    };
    trial.check = {[run] { poison(run->sums); },
                   [run, table] {
                     return first_mismatch_on_device(run->sums, counter_sums(table, run->job));
                   }};
    trial.counting =
        Counting{.reads = run->reads_per_round(), .by_default = has_uniform_loads(path)};
    trial.annotate = without_passes;
    run->kernel.table.give_to(trial);
    return trial;
  };
}

}  // namespace readpath
