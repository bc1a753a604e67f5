// A pulsar search: for each trial distance, sums a radio telescope's channels, each with its delay.
#pragma once

#include "kernels/on_paths.cuh"

namespace readpath::real {
namespace {

constexpr int kLongestDelay = 2000;  // in samples

// A block has one trial, and a thread one moment. The table has a row of delays for each trial.
template <class Argument>
__global__ void __launch_bounds__(kLargestBlock)
    dedisperse(const __grid_constant__ Argument argument, int trials, int channels,
               const std::uint8_t* __restrict__ power, int moments,
               std::uint32_t* __restrict__ out) {
  const auto delays = argument.open();
  const int trial = blockIdx.x % trials;
  const int moment = blockIdx.x / trials * blockDim.x + threadIdx.x;
  const int pitch = moments + kLongestDelay;
  std::uint32_t sum = 0;
  for (int channel = 0; channel < channels; ++channel) {
    sum += power[channel * pitch + moment + delays.warp_read(trial * channels + channel)];
  }
  out[trial * moments + moment] = sum;
}

// Delay goes as the inverse square of frequency, and the band spans an octave.
inline std::vector<std::uint16_t> dispersion_delays(int trials, int channels) {
  std::vector<std::uint16_t> delays;
  for (int trial = 0; trial < trials; ++trial) {
    for (int channel = 0; channel < channels; ++channel) {
      const double frequency = 1 - 0.5 * channel / channels;
      const double share = (1 / (frequency * frequency) - 1) / 3;
      delays.push_back(static_cast<std::uint16_t>(kLongestDelay * share * (trial + 1) / trials));
    }
  }
  return delays;
}

inline Workload open_dedispersion(const Shape& shape) {
  constexpr std::size_t kSamplePeriod = 127;
  const int channels = shape.work;
  const int trials = shape.entries / channels;
  const std::size_t moments = shape.threads() / trials;
  const std::size_t pitch = moments + kLongestDelay;
  const std::vector<std::uint16_t> delays = dispersion_delays(trials, channels);
  const auto samples = seeded_bits<std::uint8_t>(kSamplePeriod, 1);

  std::vector<std::uint32_t> expected(shape.threads());
  for (int trial = 0; trial < trials; ++trial) {
    std::uint32_t* row = &expected[trial * moments];
    for (int channel = 0; channel < channels; ++channel) {
      const std::size_t first = channel * pitch + delays[trial * channels + channel];
      for (std::size_t t = 0; t < kSamplePeriod; ++t)
        row[t] += samples[(first + t) % kSamplePeriod];
    }
    for (std::size_t t = kSamplePeriod; t < moments; ++t) row[t] = row[t - kSamplePeriod];
  }

  const auto power = tile(samples, channels * pitch);
  return on_paths<PathsFor<1024, 16384>>(
      delays, repeating(expected, expected.size()), [=](const auto& table, void* out) {
        return bind_launch(dedisperse<ArgumentOf<decltype(table)>>,
                           grid_of(shape, table.shared_bytes()), table.argument(), trials, channels,
                           power.get(), static_cast<int>(moments),
                           static_cast<std::uint32_t*>(out));
      });
}

// Work: channels. The blocks are a multiple of the trials.
inline void add_dedispersion(KernelLaunches& launches) {
  for (const Shape& shape : {Shape{16 * 32, 16384, 256, 32}, Shape{64 * 96, 1024, 1024, 96},
                             Shape{100 * 256, 6400, 128, 256}, Shape{256 * 512, 1024, 256, 512}}) {
    launches.push_back({"dedispersion", shape, {"u16", "uniform", shape.work, 8}, [=] {
                          return open_dedispersion(shape);
                        }});
  }
}

}  // namespace
}  // namespace readpath::real
