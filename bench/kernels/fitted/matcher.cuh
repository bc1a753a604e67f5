// Finds, for each 64-bit image hash, the known hash that is nearest by Hamming distance.
#pragma once

#include <algorithm>
#include <bitset>

#include "kernels/on_paths.cuh"

namespace readpath::real {
namespace {

// A match is the distance and then the position, 16 bits each, so the least is the best.
template <class Argument>
__global__ void __launch_bounds__(kLargestBlock)
    match(const __grid_constant__ Argument argument, int known_count,
          const std::uint64_t* __restrict__ queries, int count, std::uint32_t* __restrict__ out) {
  const auto known = argument.open();
  for (int i = thread_in_grid(); i < count; i += threads_in_grid()) {
    const std::uint64_t query = queries[i];
    std::uint32_t best = ~0U;
    for (int k = 0; k < known_count; ++k) {
      best = min(best, static_cast<std::uint32_t>(__popcll(query ^ known.warp_read(k)) << 16 | k));
    }
    out[i] = best;
  }
}

inline Workload open_matcher(const Shape& shape) {
  const auto known = seeded_bits<std::uint64_t>(shape.entries, 1);
  const auto hashes = seeded_bits<std::uint64_t>(kPeriod, 2);
  std::vector<std::uint32_t> expected(kPeriod, ~0U);
  for (std::size_t i = 0; i < kPeriod; ++i) {
    for (std::uint32_t k = 0; k < known.size(); ++k) {
      const std::uint32_t distance = std::bitset<64>(hashes[i] ^ known[k]).count();
      expected[i] = std::min(expected[i], distance << 16 | k);
    }
  }

  const auto queries = tile(hashes, shape.items());
  return on_paths<ShortPathsFor<256, 1024, 4000, 16384>>(
      known, repeating(expected, shape.items()), [=](const auto& table, void* out) {
        return bind_launch(match<ArgumentOf<decltype(table)>>, grid_of(shape, table.shared_bytes()),
                           table.argument(), shape.entries, queries.get(),
                           static_cast<int>(shape.items()), static_cast<std::uint32_t*>(out));
      });
}

// Work: queries.
inline void add_matcher(KernelLaunches& launches) {
  for (const Shape& shape :
       {Shape{24, 16384, 256, 1}, Shape{128, 528, 512, 4}, Shape{500, 4096, 64, 1},
        Shape{500, 40, 256, 4}, Shape{2048, 132, 1024, 1}, Shape{8000, 256, 128, 1}}) {
    launches.push_back({"matcher",
                        shape,
                        {"u64", "sequential", shape.entries * shape.work, 64.0 / shape.entries},
                        [=] { return open_matcher(shape); }});
  }
}

}  // namespace
}  // namespace readpath::real
