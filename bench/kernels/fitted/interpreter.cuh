// Genetic programming: a warp runs candidate programs on 32 samples, and sums their squared errors.
#pragma once

#include "kernels/on_paths.cuh"

namespace readpath::real {
namespace {

constexpr int kProgramLength = 16;

// An instruction is a float, whose last two bits also say what to do with it.
__host__ __device__ inline float execute(float instruction, float value, float x) {
  std::uint32_t bits = 0;
  memcpy(&bits, &instruction, sizeof bits);
  switch (bits % 4) {
    case 0:
      return value + instruction;
    case 1:
      return fmaf(value, x, instruction);
    case 2:
      return fmaf(value, instruction, x);
    default:
      return fabsf(value) - instruction;
  }
}

template <class Argument>
__global__ void __launch_bounds__(kLargestBlock)
    interpret(const __grid_constant__ Argument argument, const int* __restrict__ candidates,
              int per_warp, const float2* __restrict__ samples, float* __restrict__ errors) {
  const auto code = argument.open();
  const int lane = threadIdx.x % kWarpSize;
  const float2 sample = samples[lane];
  const int first = thread_in_grid() / kWarpSize * per_warp;
  for (int i = first; i < first + per_warp; ++i) {
    const int start = candidates[i] * kProgramLength;
    float value = 0;
    for (int step = 0; step < kProgramLength; ++step) {
      value = execute(code.warp_read(start + step), value, sample.x);
    }
    const float error = warp_sum((value - sample.y) * (value - sample.y));
    if (lane == 0) errors[i] = error;
  }
}

inline Workload open_interpreter(const Shape& shape) {
  const std::vector<float> code = seeded_floats(shape.entries, 1);
  const std::vector<float> pairs = seeded_floats(2 * kWarpSize, 2);
  std::vector<float> error_of(shape.entries / kProgramLength);
  for (std::size_t program = 0; program < error_of.size(); ++program) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      float value = 0;
      for (int step = 0; step < kProgramLength; ++step) {
        value = execute(code[program * kProgramLength + step], value, pairs[2 * lane]);
      }
      const float miss = value - pairs[2 * lane + 1];
      error_of[program] += miss * miss;
    }
  }
  std::vector<int> chosen(kLongPeriod);
  std::vector<float> expected(kLongPeriod);
  for (std::size_t i = 0; i < kLongPeriod; ++i) {
    chosen[i] = random_below(error_of.size(), i, 3);
    expected[i] = error_of[chosen[i]];
  }

  const std::size_t count = shape.items() / kWarpSize;
  const auto candidates = tile(chosen, count);
  const auto samples = tile(pairs, pairs.size());
  return on_paths<PathsFor<256, 1024, 16384>>(
      code, repeating(expected, count, Tolerance{0, 1e-5}), [=](const auto& table, void* out) {
        return bind_launch(interpret<ArgumentOf<decltype(table)>>,
                           grid_of(shape, table.shared_bytes()), table.argument(), candidates.get(),
                           shape.work, reinterpret_cast<const float2*>(samples.get()),
                           static_cast<float*>(out));
      });
}

// Work: programs.
inline void add_interpreter(KernelLaunches& launches) {
  for (const Shape& shape :
       {Shape{64, 4096, 256, 4}, Shape{256, 264, 1024, 32}, Shape{256, 32, 128, 64},
        Shape{4096, 16384, 128, 1}, Shape{4096, 528, 256, 32}, Shape{16384, 1024, 512, 8}}) {
    launches.push_back(
        {"interpreter", shape, {"float", "uniform", kProgramLength * shape.work}, [=] {
           return open_interpreter(shape);
         }});
  }
}

}  // namespace
}  // namespace readpath::real
