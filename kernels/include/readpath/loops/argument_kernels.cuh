// The same few reads, with the table handed over in different ways.
#pragma once

#include <cstdint>

#include <readpath/loops/index_plan.hpp>

namespace readpath {

inline constexpr int kArgumentBlock = 256;

/// The entries that the threads at one position in a block read.
READPATH_ANYWHERE IndexBatch argument_indices(std::uint32_t entries, std::uint32_t thread) {
  IndexPlan plan;
  plan.slots = entries;
  plan.seed = 1;
  return pattern::Uniform::batch(plan, {thread, 0}, 0);
}

template <class Argument>
__device__ __forceinline__ std::uint32_t sum_inline(const Argument& argument,
                                                    std::uint32_t entries) {
  const auto table = argument.open();
  const IndexBatch indices = argument_indices(entries, threadIdx.x);
  std::uint32_t sum = 0;
#pragma unroll
  for (const std::uint32_t index : indices.at) sum += table[index];
  return sum;
}

template <class Argument>
__device__ __noinline__ std::uint32_t sum_in_callee(const Argument& argument,
                                                    std::uint32_t entries) {
  return sum_inline(argument, entries);
}

template <class Argument>
__global__ void argument_by_value(std::uint32_t entries, std::uint32_t* sums, Argument argument) {
  sums[blockIdx.x * kArgumentBlock + threadIdx.x] = sum_inline(argument, entries);
}

/// The callee may write to the argument for all the compiler knows, so each thread gets a copy.
template <class Argument>
__global__ void argument_address_taken(std::uint32_t entries, std::uint32_t* sums,
                                       Argument argument) {
  sums[blockIdx.x * kArgumentBlock + threadIdx.x] = sum_in_callee(argument, entries);
}

/// Differs from the last in the qualifier alone.
template <class Argument>
__global__ void argument_grid_constant(std::uint32_t entries, std::uint32_t* sums,
                                       const __grid_constant__ Argument argument) {
  sums[blockIdx.x * kArgumentBlock + threadIdx.x] = sum_in_callee(argument, entries);
}

}  // namespace readpath
