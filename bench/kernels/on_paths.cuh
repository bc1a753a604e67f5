// What the kernels of the suite have in common. Their grids are whole warps that never part at a
// read of the table, so all of them use warp_read.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include <readpath/harness/over_paths.cuh>
#include <readpath/harness/seeded.hpp>

#include "kernel_launch.hpp"
#include "periodic.hpp"

namespace readpath::real {
namespace {

// The launches run one after another, so those of a translation unit share its constant memory.
struct TableTag;

/// The paths for a kernel whose tables have these sizes in bytes, smallest first. Each size gets
/// the argument that its author would choose, and no kernel is compiled that no launch runs.
template <std::size_t... Sizes>
using PathsFor = PathsWith<TableTag, kConstantBytes, Param<param_size_for(Sizes)>...>;

/// The same where the smallest table has 32 entries at most.
template <std::size_t... Sizes>
using ShortPathsFor = PathsWith<TableTag, kConstantBytes, Param<param_size_for(Sizes)>..., Shuffle>;

/// And where it has 32 bytes at most.
template <std::size_t Smallest, std::size_t... Sizes>
using TinyPathsFor =
    PathsWith<TableTag, kConstantBytes, Param<param_size_for(Smallest)>,
              Param<param_size_for(Sizes)>..., Shuffle, Registers<register_size_for(Smallest)>>;

/// For a kernel with one table, of Entries elements T.
template <class T, std::size_t Entries, std::size_t Size = sizeof(T) * Entries>
using PathsOf = std::conditional_t<
    Size <= kRegisterBytes, TinyPathsFor<Size>,
    std::conditional_t<Entries <= kWarpSize, ShortPathsFor<Size>, PathsFor<Size>>>;

}  // namespace

inline constexpr int kLargestBlock = 1024;

/// Enough of a kernel's first indices to stand for them all.
inline constexpr std::size_t kTraceIndices = 16384;

/// The whole warps' worth of threads whose indices those are.
inline std::size_t traced_threads(int indices_per_thread) {
  return kTraceIndices / indices_per_thread / kWarpSize * kWarpSize;
}

__device__ inline int thread_in_grid() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int threads_in_grid() { return gridDim.x * blockDim.x; }

__device__ inline float warp_sum(float value) {
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, step);
  }
  return value;
}

inline LaunchShape grid_of(const Shape& shape, std::size_t shared_bytes) {
  return {static_cast<unsigned>(shape.blocks), static_cast<unsigned>(shape.block), shared_bytes};
}

/// The i-th of a sequence of random numbers below `limit`.
inline std::uint32_t random_below(std::uint32_t limit, std::size_t i, std::uint32_t seed) {
  return scale_to(scramble(scramble(seed) + static_cast<std::uint32_t>(i)), limit);
}

inline float random_fraction(std::size_t i, std::uint32_t seed) {
  return static_cast<float>(random_below(1 << 24, i, seed)) * 0x1p-24F;
}

/// Index i comes in proportion to (i + 1)^-skew.
inline std::vector<std::uint16_t> zipf_indices(int entries, double skew, std::size_t count) {
  std::vector<double> shares(entries);
  double total = 0;
  for (int i = 0; i < entries; ++i) shares[i] = total += std::pow(i + 1, -skew);
  std::vector<std::uint16_t> indices(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double drawn = total * random_fraction(i, 2);
    indices[i] = std::lower_bound(shares.begin(), shares.end(), drawn) - shares.begin();
  }
  return indices;
}

/// Points in the unit cube, with a weight from 0.5 to 1.5 in w.
inline std::vector<float4> random_points(std::size_t count, std::uint32_t seed) {
  std::vector<float4> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    points[i] = {random_fraction(4 * i, seed), random_fraction(4 * i + 1, seed),
                 random_fraction(4 * i + 2, seed), random_fraction(4 * i + 3, seed) + 0.5F};
  }
  return points;
}

/// `count` outputs that repeat `period`.
template <class Out>
Expected repeating(const std::vector<Out>& period, std::size_t count,
                   std::optional<Tolerance> tolerance = std::nullopt) {
  static_assert(sizeof(Out) % sizeof(std::uint32_t) == 0);
  return {raw_copy(period), count * sizeof(Out), tolerance};
}

/// `bind(table, output)` returns the Launch for one path, and owns the kernel's other inputs.
template <class Paths, class T, class Bind>
Workload on_paths(const std::vector<T>& values, Expected expected, Bind bind) {
  const auto bind_case = [bind](const CaseId& id, const Bytes& bytes, void* output) {
    Trial trial;
    place_table<Paths>(parse_path(id.path), reinterpret_cast<const T*>(bytes.data()),
                       bytes.size() / sizeof(T),
                       [&](const auto& table) { trial.launch = bind(table, output); })
        .give_to(trial);
    return trial;
  };
  return {raw_copy(values), std::move(expected), bind_case};
}

}  // namespace readpath::real
