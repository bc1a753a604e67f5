// A router: finds the range that holds each packet's IPv4 address, by binary search.
#pragma once

#include "kernels/on_paths.cuh"

namespace readpath::real {
namespace {

// The table has the first address of each range. There are a power of two, the first at 0.
template <class Argument>
__global__ void __launch_bounds__(kLargestBlock)
    route(const __grid_constant__ Argument argument, int ranges,
          const std::uint32_t* __restrict__ addresses, int count, int* __restrict__ out) {
  const auto starts = argument.open();
  for (int i = thread_in_grid(); i < count; i += threads_in_grid()) {
    const std::uint32_t address = addresses[i];
    int found = 0;
    for (int step = ranges / 2; step > 0; step /= 2) {
      if (starts.warp_read(found + step) <= address) found += step;
    }
    out[i] = found;
  }
}

inline std::uint32_t range_start(int ranges, int range) {
  const auto width = static_cast<std::uint32_t>((std::uint64_t{1} << 32) / ranges);
  return range == 0 ? 0 : range * width + random_below(width, range, 1);
}

// Packets come in bursts to one address.
inline std::uint32_t destination(int burst, std::size_t packet) {
  return random_below(~0U, packet / burst, 2);
}

inline Workload open_routes(const Shape& shape, int burst) {
  std::vector<std::uint32_t> starts(shape.entries);
  for (int i = 0; i < shape.entries; ++i) starts[i] = range_start(shape.entries, i);
  std::vector<std::uint32_t> packets(kLongPeriod);
  std::vector<int> expected(kLongPeriod);
  for (std::size_t i = 0; i < kLongPeriod; ++i) {
    packets[i] = destination(burst, i);
    expected[i] = std::upper_bound(starts.begin(), starts.end(), packets[i]) - starts.begin() - 1;
  }

  const auto addresses = tile(packets, shape.items());
  return on_paths<PathsFor<1024, 16384>>(
      starts, repeating(expected, shape.items()), [=](const auto& table, void* out) {
        return bind_launch(route<ArgumentOf<decltype(table)>>, grid_of(shape, table.shared_bytes()),
                           table.argument(), shape.entries, addresses.get(),
                           static_cast<int>(shape.items()), static_cast<int*>(out));
      });
}

inline std::vector<std::uint32_t> searched_ranges(int ranges, int steps, int burst) {
  std::vector<std::uint32_t> indices;
  for (std::size_t packet = 0; packet < traced_threads(steps); ++packet) {
    for (int found = 0, step = ranges / 2; step > 0; step /= 2) {
      indices.push_back(found + step);
      if (range_start(ranges, found + step) <= destination(burst, packet)) found += step;
    }
  }
  return indices;
}

// Work: packets.
inline void add_routes(KernelLaunches& launches) {
  const auto add = [&launches](const Shape& shape, int burst) {
    const int steps = std::ilogb(shape.entries);
    Facts facts{"u32", "trace", steps * shape.work, 32.0 / steps, true};
    facts.indices_per_thread = steps;
    facts.trace = [=] { return searched_ranges(shape.entries, steps, burst); };
    launches.push_back({"routes", shape, facts, [=] { return open_routes(shape, burst); }});
  };
  add({256, 32768, 256, 1}, 1);
  add({4096, 528, 512, 32}, 4);
  add({16384, 96, 256, 64}, 1);
  add({131072, 8192, 128, 4}, 4);
}

}  // namespace
}  // namespace readpath::real
