// A linear classifier of documents: a warp adds up the weights of one document's words.
#pragma once

#include "kernels/on_paths.cuh"

namespace readpath::real {
namespace {

template <class Argument>
__global__ void __launch_bounds__(kLargestBlock)
    classify(const __grid_constant__ Argument argument, const std::uint16_t* __restrict__ words,
             int length, float* __restrict__ scores) {
  const auto weights = argument.open();
  const int document = thread_in_grid() / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  const std::uint16_t* own = words + document * length + lane;
  float score = 0;
  for (int i = 0; i < length; i += kWarpSize) score += weights.warp_read(own[i]);
  score = warp_sum(score);
  if (lane == 0) scores[document] = score;
}

inline Workload open_classifier(const Shape& shape, double skew) {
  const std::size_t length = std::size_t{kWarpSize} * shape.work;
  const std::size_t documents = shape.threads() / kWarpSize;
  const std::vector<float> weights = seeded_floats(shape.entries, 1);
  std::vector<float> expected(shape.work > 32 ? 61 : kPeriod);
  const auto text = zipf_indices(shape.entries, skew, expected.size() * length);
  for (std::size_t document = 0; document < expected.size(); ++document) {
    double score = 0;
    for (std::size_t i = 0; i < length; ++i) score += weights[text[document * length + i]];
    expected[document] = static_cast<float>(score);
  }

  const auto words = tile(text, shape.items());
  return on_paths<PathsFor<1024, 4000, 32000>>(
      weights, repeating(expected, documents, Tolerance{0.01, 1e-5}),
      [=](const auto& table, void* out) {
        return bind_launch(classify<ArgumentOf<decltype(table)>>,
                           grid_of(shape, table.shared_bytes()), table.argument(), words.get(),
                           static_cast<int>(length), static_cast<float*>(out));
      });
}

// Work: a document's words over 32.
inline void add_classifier(KernelLaunches& launches) {
  const auto add = [&launches](const Shape& shape, double skew) {
    Facts facts{"float", "zipf", shape.work, 16};
    facts.skew = skew;
    launches.push_back({"classifier", shape, facts, [=] { return open_classifier(shape, skew); }});
  };
  add({256, 8192, 256, 32}, 1);
  add({1000, 264, 1024, 256}, 1.5);
  add({1000, 16384, 128, 8}, 1);
  add({8000, 1024, 256, 128}, 1);
  add({8000, 48, 256, 512}, 1.2);
  add({50000, 2048, 512, 32}, 1);
}

}  // namespace
}  // namespace readpath::real
