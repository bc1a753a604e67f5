// Two kernels that stand in for a user's, and are timed whole: one that does nothing but read, and
// one with other work.
#pragma once

#include <readpath/loops/read_loop.cuh>

#include "launch_job.hpp"

namespace readpath {

class LaunchInputs {
 public:
  __device__ LaunchInputs(const LaunchJob& job, std::uint32_t thread)
      : job_(job), first_index_(job.indices + thread % job.period), next_chunk_(thread) {}

  /// Returns whether `at` has new indices for the next `reads`.
  __device__ bool fetch_indices(std::uint32_t reads) {
    if (batch_ >= job_.batches) return false;
#pragma unroll
    for (std::uint32_t i = 0; i < kLaunchBatch; ++i) {
      if (i < reads) at[i] = first_index_[(batch_ * kLaunchBatch + i) * job_.period];
    }
    if (++batch_ == job_.batches && batch_ > 1) batch_ = 0;
    return true;
  }

  __device__ void stream(std::uint32_t reads) {
#pragma unroll 1
    for (owed_bits_ += reads * job_.stream_bits; owed_bits_ > 0; owed_bits_ -= 128) {
      streamed += sum_of_words(__ldg(job_.stream + (next_chunk_ & (job_.stream_size - 1))));
      next_chunk_ += gridDim.x * blockDim.x;
    }
  }

  /// Does all that comes before the next `reads`, and returns a zero that waits for it.
  __device__ std::uint32_t fetch(std::uint32_t reads) {
    fetch_indices(reads);
    stream(reads);
#pragma unroll 1
    for (std::uint32_t round = job_.other_rounds; round != 0; --round) {
      float value = __uint_as_float(zero_);
#pragma unroll
      for (int i = 0; i < kOtherRound; ++i) value = fmaf(value, value, 1);
      zero_ = __float_as_uint(value);
    }
    return zero_ = (zero_ + streamed + 1) & job_.zero;
  }

  __device__ void wait_for(std::uint32_t value) { zero_ += value; }

  std::uint32_t at[kLaunchBatch] = {};
  std::uint32_t streamed = 0;

 private:
  const LaunchJob& job_;
  const std::uint32_t* first_index_;
  std::uint32_t next_chunk_;
  std::uint32_t batch_ = 0;
  int owed_bits_ = 0;
  std::uint32_t zero_ = 0;
};

/// For independent reads. Their addresses are held, so a read is a load and one use of its value.
template <class Argument>
__global__ void __launch_bounds__(1024)
    held_loop(const __grid_constant__ LaunchJob job, const __grid_constant__ Argument argument) {
  const auto table = argument.open();
  const std::uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  LaunchInputs inputs(job, thread);
  decltype(table.locate(0)) locations[kLaunchBatch] = {};
  std::uint32_t checksum = 0;
  const auto read = [&](std::uint32_t reads) {
    if (inputs.fetch_indices(reads)) {
#pragma unroll
      for (int i = 0; i < kLaunchBatch; ++i) {
        locations[i] = table.locate(static_cast<int>(i < reads ? inputs.at[i] : 0));
      }
    }
    inputs.stream(reads);
#pragma unroll
    for (int i = 0; i < kLaunchBatch; ++i) {
      if (i == reads) break;
      checksum = with_read(checksum, sum_of_words(table.warp_read_at(locations[i])));
    }
  };
#pragma unroll 1
  for (std::uint32_t left = job.reads / kLaunchBatch; left != 0; --left) read(kLaunchBatch);
  if (job.reads % kLaunchBatch != 0) read(job.reads % kLaunchBatch);
  job.checksums[thread] = checksum + inputs.streamed;
}

/// Each read pays what a real kernel must: an instruction for the index, the address, and a use.
template <class Argument>
__global__ void __launch_bounds__(1024)
    launch_loop(const __grid_constant__ LaunchJob job, const __grid_constant__ Argument argument) {
  const auto table = argument.open();
  const std::uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  LaunchInputs inputs(job, thread);
  const auto read = [&](std::uint32_t index) {
    return sum_of_words(table.warp_read(static_cast<int>(index)));
  };
  std::uint32_t checksum = 0;
  std::uint32_t left = job.reads;

#pragma unroll 1
  for (; !job.dependent && left >= kLaunchBatch; left -= kLaunchBatch) {
    const std::uint32_t zero = inputs.fetch(kLaunchBatch);
#pragma unroll
    for (const std::uint32_t index : inputs.at) checksum = with_read(checksum, read(index ^ zero));
  }
  if (!job.dependent && left != 0) {
    const std::uint32_t zero = inputs.fetch(left);
#pragma unroll
    for (std::uint32_t i = 0; i < kLaunchBatch - 1; ++i) {
      if (i < left) checksum = with_read(checksum, read(inputs.at[i] ^ zero));
    }
    left = 0;
  }
#pragma unroll 1
  for (; left != 0; left -= min(left, kLaunchBatch)) {
    std::uint32_t words = inputs.fetch(min(left, kLaunchBatch));
#pragma unroll
    for (std::uint32_t i = 0; i < kLaunchBatch; ++i) {
      if (i >= left) continue;
      words = read(inputs.at[i] ^ (words & job.zero));
      checksum = with_read(checksum, words);
    }
    inputs.wait_for(words);
  }
  job.checksums[thread] = checksum + inputs.streamed;
}

}  // namespace readpath
