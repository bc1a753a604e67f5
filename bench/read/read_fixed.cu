#include <stdexcept>

#include <readpath/harness/over_paths.cuh>
#include <readpath/loops/fixed_loop.cuh>

#include "common/block_spans.hpp"
#include "read.hpp"

namespace readpath {
namespace {

struct FixedTag;

// Floats round differently at every length, so each length has its own reference.
std::vector<float> reference(const std::vector<float>& coefficients, std::uint64_t laps) {
  std::vector<float> sums;
  for (std::uint32_t lane = 0; lane < kFixedLanes; ++lane) {
    FixedChains chains(lane);
    for (std::uint64_t lap = 0; lap < laps; ++lap) {
      for (std::size_t i = 0; i < coefficients.size(); ++i) chains.add(i, coefficients[i]);
    }
    const float4 own = chains.sums();
    sums.insert(sums.end(), {own.x, own.y, own.z, own.w});
  }
  return sums;
}

struct FixedKernel {
  FixedKernel(const LaunchShape& wanted, std::size_t laps, std::vector<float> values)
      : shape(wanted),
        laps_per_round(laps),
        coefficients(std::move(values)),
        sums(std::size_t{4} * shape.grid.x * shape.block.x),
        spans(shape.grid.x) {}

  double reads() const {
    return static_cast<double>(shape.grid.x) * shape.block.x / kWarpSize * rounds * laps_per_round *
           coefficients.size();
  }

  LaunchShape shape;
  std::size_t laps_per_round;
  std::vector<float> coefficients;
  DeviceBuffer<float> sums;
  DeviceBuffer<BlockSpan> spans;
  std::uint32_t rounds = 1;
  Launch launch;
};

Trial trial_of(const std::shared_ptr<FixedKernel>& kernel,
               const std::function<Launch(const FixedJob&)>& bind) {
  Trial trial;
  trial.set_rounds = [kernel, bind](std::uint32_t rounds) {
    kernel->rounds = rounds;
    kernel->launch =
        bind({rounds, 0, reinterpret_cast<float4*>(kernel->sums.data()), kernel->spans.data()});
  };
  trial.set_rounds(1);
  trial.launch = {[kernel](cudaStream_t stream) { kernel->launch.enqueue(stream); },
                  kernel->launch.kernel};
  trial.cycles = [kernel] { return busy_cycles(kernel->spans.download()) / kernel->reads(); };
  trial.check.poison = [kernel] { poison(kernel->sums); };
  trial.check.mismatch = [kernel] {
    return first_mismatch_on_device(
        kernel->sums, reference(kernel->coefficients, kernel->rounds * kernel->laps_per_round));
  };
  return trial;
}

struct FixedLoop {
  template <int Coefficients, class Argument>
  void choose() {
    kernel.choose(fixed_loop<Coefficients, Argument>);
    laps = kLapsPerRound<Coefficients, Argument>;
  }

  Trial trial(const LaunchShape& shape, const std::vector<float>& coefficients) const {
    return trial_of(std::make_shared<FixedKernel>(shape, laps, coefficients),
                    [loop = kernel, shape](const FixedJob& job) { return loop.bind(job, shape); });
  }

  TableKernel<FixedJob> kernel;
  int laps = 1;
};

template <int Coefficients>
void choose_loops(Path path, const std::vector<float>& values, FixedLoop& loop,
                  FixedLoop& control) {
  // Only the param size that fits is compiled, as each of these kernels is long.
  using Sized = Param<param_size_for(Coefficients * sizeof(float))>;
  using Paths = PathsWith<FixedTag, kConstantBytes, Sized, Shuffle>;
  loop.kernel.table = place_table<Paths>(path, values.data(), values.size(), [&](auto& table) {
    using Argument = ArgumentOf<decltype(table)>;
    if constexpr (Argument::path != Path::shuffle || Coefficients <= kWarpSize) {
      loop.choose<Coefficients, Argument>();
    }
  });
  control.choose<Coefficients, InRegisters>();
}

template <std::size_t... Size>
auto chooser_for(std::size_t coefficients, std::index_sequence<Size...> /*sizes*/) {
  const std::array choosers = {choose_loops<kFixedCoefficients[Size]>...};
  for (std::size_t i = 0; i < choosers.size(); ++i) {
    if (kFixedCoefficients[i] == static_cast<int>(coefficients)) return choosers[i];
  }
  throw std::invalid_argument("the fixed loop is not compiled for this size");
}

}  // namespace

TrialFactory open_fixed(const std::vector<float>& coefficients, const std::vector<float>& on_device,
                        int block, const Gpu& gpu) {
  const LaunchShape shape = shape_for(block, gpu);
  const auto choose =
      chooser_for(coefficients.size(), std::make_index_sequence<kFixedCoefficients.size()>{});
  const auto for_registers = std::make_shared<DeviceBuffer<float>>(on_device);
  return [=](const CaseId& id) {
    FixedLoop loop;
    FixedLoop control;
    choose(parse_path(id.path), on_device, loop, control);
    control.kernel.table.owner = for_registers;
    control.kernel.table.argument = bytes_of(InRegisters{for_registers->data()});
    Trial trial = loop.trial(shape, coefficients);
    trial.control = std::make_shared<Trial>(control.trial(shape, coefficients));
    loop.kernel.table.give_to(trial);
    return trial;
  };
}

}  // namespace readpath
