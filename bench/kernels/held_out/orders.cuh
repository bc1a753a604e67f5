// A database join: each thread totals one customer's order lines, at the prices of a catalogue.
#pragma once

#include "kernels/on_paths.cuh"

namespace readpath::real {
namespace {

// The customers' lines are interleaved, in two columns. Money is in fixed point.
template <class Argument>
__global__ void __launch_bounds__(kLargestBlock)
    total_orders(const __grid_constant__ Argument argument,
                 const std::uint16_t* __restrict__ products,
                 const std::uint8_t* __restrict__ quantities, int lines,
                 std::int64_t* __restrict__ totals) {
  const auto prices = argument.open();
  std::int64_t total = 0;
#pragma unroll 4
  for (int i = 0; i < lines; ++i) {
    const int line = i * threads_in_grid() + thread_in_grid();
    total += prices.warp_read(products[line]) * quantities[line];
  }
  totals[thread_in_grid()] = total;
}

inline Workload open_orders(const Shape& shape, double skew) {
  std::vector<std::int64_t> prices(shape.entries);
  for (int i = 0; i < shape.entries; ++i)
    prices[i] = std::int64_t{100} * random_below(1 << 27, i, 1);
  const auto ordered = zipf_indices(shape.entries, skew, kLongPeriod);
  const auto amounts = seeded_bits<std::uint8_t>(kLongPeriod, 3);
  std::vector<std::int64_t> expected(in_one_period(shape.threads(), kLongPeriod));
  for (int i = 0; i < shape.work; ++i) {
    for (std::size_t customer = 0; customer < expected.size(); ++customer) {
      const std::size_t line = (i * shape.threads() + customer) % kLongPeriod;
      expected[customer] += prices[ordered[line]] * amounts[line];
    }
  }

  const auto products = tile(ordered, shape.items());
  const auto quantities = tile(amounts, shape.items());
  return on_paths<PathsFor<1024, 16384>>(
      prices, repeating(expected, shape.threads()), [=](const auto& table, void* out) {
        return bind_launch(total_orders<ArgumentOf<decltype(table)>>,
                           grid_of(shape, table.shared_bytes()), table.argument(), products.get(),
                           quantities.get(), shape.work, static_cast<std::int64_t*>(out));
      });
}

// Work: lines.
inline void add_orders(KernelLaunches& launches) {
  const auto add = [&launches](const Shape& shape, double skew) {
    Facts facts{"i64", "zipf", shape.work, 24};
    facts.skew = skew;
    launches.push_back({"orders", shape, facts, [=] { return open_orders(shape, skew); }});
  };
  add({100, 16384, 256, 6}, 1);
  add({2000, 1200, 512, 40}, 0.8);
  add({10000, 264, 1024, 100}, 1.1);
  add({40000, 12000, 128, 16}, 1);
}

}  // namespace
}  // namespace readpath::real
