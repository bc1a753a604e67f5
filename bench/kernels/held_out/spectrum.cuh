// Monte Carlo of a gamma-ray detector: draws photons from a source's lines by Walker's alias
// method, blurs their energies, and counts them in a histogram for each block.
#pragma once

#include "kernels/on_paths.cuh"

namespace readpath::real {
namespace {

constexpr int kBins = 256;
constexpr int kBlurBins = 32;
constexpr std::size_t kHistogramBytes = kBins * sizeof(std::uint32_t);

__host__ __device__ inline std::uint32_t xorshift(std::uint32_t& state) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

// A slot keeps its own line if the draw is below x, and else gives line y. Lines are evenly spaced,
// `gain` / 65,536 bins apart.
__host__ __device__ inline int detected_bin(int slot, uint2 entry, std::uint32_t draw, int gain) {
  const int line = draw < entry.x ? slot : entry.y;
  return (line * gain >> 16) + (draw & 15) + (draw >> 4 & 15);
}

template <class Argument>
__global__ void __launch_bounds__(kLargestBlock)
    detect(const __grid_constant__ Argument argument, int lines, int gain,
           const std::uint32_t* __restrict__ seeds, int photons, std::uint32_t* __restrict__ out) {
  extern __shared__ std::uint32_t histogram[];
  const auto slots = argument.open();
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) histogram[bin] = 0;
  __syncthreads();
  std::uint32_t state = seeds[thread_in_grid()];
  for (int i = 0; i < photons; ++i) {
    const int slot = scale_to(xorshift(state), lines);
    const uint2 entry = slots.warp_read(slot);
    atomicAdd(&histogram[detected_bin(slot, entry, xorshift(state), gain)], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    out[blockIdx.x * kBins + bin] = histogram[bin];
  }
}

// Vose's construction, for lines of random intensity.
inline std::vector<uint2> alias_table(int lines) {
  std::vector<double> shares(lines);
  double total = 0;
  for (int i = 0; i < lines; ++i) total += shares[i] = 0.05 + random_fraction(i, 1);
  std::vector<uint2> slots(lines);
  std::vector<std::uint32_t> weak, strong;
  for (std::uint32_t i = 0; i < slots.size(); ++i) {
    slots[i] = {~0U, i};
    shares[i] *= lines / total;
    (shares[i] < 1 ? weak : strong).push_back(i);
  }
  while (!weak.empty() && !strong.empty()) {
    const std::uint32_t taker = weak.back(), giver = strong.back();
    weak.pop_back();
    slots[taker] = {static_cast<std::uint32_t>(shares[taker] * 0x1p32), giver};
    shares[giver] -= 1 - shares[taker];
    if (shares[giver] >= 1) continue;
    strong.pop_back();
    weak.push_back(giver);
  }
  return slots;
}

inline Workload open_spectrum(const Shape& shape) {
  constexpr std::size_t kBlockPeriod = 13;
  const std::vector<uint2> slots = alias_table(shape.entries);
  const int gain = ((kBins - kBlurBins) << 16) / shape.entries;
  const auto states = seeded_bits<std::uint32_t>(kBlockPeriod * shape.block, 2);
  std::vector<std::uint32_t> expected(kBlockPeriod * kBins);
  for (std::size_t thread = 0; thread < states.size(); ++thread) {
    std::uint32_t state = states[thread];
    for (int i = 0; i < shape.work; ++i) {
      const int slot = scale_to(xorshift(state), shape.entries);
      const int bin = detected_bin(slot, slots[slot], xorshift(state), gain);
      ++expected[thread / shape.block * kBins + bin];
    }
  }

  const auto seeds = tile(states, shape.threads());
  return on_paths<ShortPathsFor<256, 4000, 16384>>(
      slots, repeating(expected, shape.blocks * kBins), [=](const auto& table, void* out) {
        return bind_launch(detect<ArgumentOf<decltype(table)>>,
                           grid_of(shape, kHistogramBytes + table.shared_bytes()),
                           table.argument(kHistogramBytes), shape.entries, gain, seeds.get(),
                           shape.work, static_cast<std::uint32_t*>(out));
      });
}

// Work: photons.
inline void add_spectrum(KernelLaunches& launches) {
  for (const Shape& shape : {Shape{7, 1056, 256, 200}, Shape{300, 8192, 128, 50},
                             Shape{2048, 120, 256, 1000}, Shape{16384, 264, 1024, 250}}) {
    Facts facts{"uint2", "random", shape.work};
    facts.own_shared_bytes = kHistogramBytes;
    launches.push_back({"spectrum", shape, facts, [=] { return open_spectrum(shape); }});
  }
}

}  // namespace
}  // namespace readpath::real
