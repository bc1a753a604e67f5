// The price and duration of a bond under many scenarios for the yield curve.
#pragma once

#include "kernels/on_paths.cuh"

namespace readpath::real {
namespace {

// A cash flow is its time in years and its amount; a curve is its short rate and its slope.
template <class Argument>
__global__ void __launch_bounds__(kLargestBlock)
    price_bond(const __grid_constant__ Argument argument, int flow_count,
               const float2* __restrict__ curves, int count, float2* __restrict__ out) {
  const auto flows = argument.open();
  for (int i = thread_in_grid(); i < count; i += threads_in_grid()) {
    const float2 curve = curves[i];
    float price = 0;
    float weighted = 0;
    for (int k = 0; k < flow_count; ++k) {
      const float2 flow = flows.warp_read(k);
      const float value = flow.y * __expf(-(curve.x + curve.y * flow.x) * flow.x);
      price += value;
      weighted += value * flow.x;
    }
    out[i] = {price, weighted / price};
  }
}

inline Workload open_bonds(const Shape& shape, int years) {
  std::vector<float2> flows(shape.entries);
  for (int k = 0; k < shape.entries; ++k) {
    // The first period is a short one, and pays less.
    flows[k] = {(k + 0.25F) * years / shape.entries, k == 0 ? 0.25F : 1 + random_fraction(k, 1)};
  }
  std::vector<float2> scenarios(kPeriod);
  std::vector<float2> expected(kPeriod);
  for (std::size_t i = 0; i < kPeriod; ++i) {
    const float2 curve = {0.01F + 0.05F * random_fraction(i, 2), 0.001F * random_fraction(i, 3)};
    double price = 0;
    double weighted = 0;
    for (const float2& flow : flows) {
      const double time = flow.x;
      const double value = flow.y * std::exp(-(curve.x + curve.y * time) * time);
      price += value;
      weighted += value * time;
    }
    scenarios[i] = curve;
    expected[i] = {static_cast<float>(price), static_cast<float>(weighted / price)};
  }

  const auto curves = tile(scenarios, shape.items());
  return on_paths<ShortPathsFor<256, 4000, 16384>>(
      flows, repeating(expected, shape.items(), Tolerance{0, 5e-5}),
      [=](const auto& table, void* out) {
        return bind_launch(price_bond<ArgumentOf<decltype(table)>>,
                           grid_of(shape, table.shared_bytes()), table.argument(), shape.entries,
                           curves.get(), static_cast<int>(shape.items()),
                           static_cast<float2*>(out));
      });
}

// Work: scenarios.
inline void add_bonds(KernelLaunches& launches) {
  const auto add = [&launches](const Shape& shape, int years) {
    const Facts facts{"float2", "sequential", shape.entries * shape.work, 64.0 / shape.entries};
    launches.push_back({"bonds", shape, facts, [=] { return open_bonds(shape, years); }});
  };
  add({20, 2112, 256, 8}, 10);
  add({160, 7813, 128, 1}, 40);
  add({360, 264, 512, 4}, 30);
  add({1560, 391, 256, 1}, 30);
}

}  // namespace
}  // namespace readpath::real
