// A table read at random by __ldg, beside a stream that is too large for any cache. The cases
// differ only in how they load the stream:
//
//   (no via)         plainly
//   via:evict_first  by __ldcs
//   via:no_allocate  past L1 and, from sm_80, as the first to leave L2
#include <readpath/harness/launch.cuh>
#include <readpath/harness/output.hpp>
#include <readpath/harness/seeded.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/workloads/array_reader.cuh>

#include "kernels/periodic.hpp"
#include "large_tables.hpp"
#include "random_lookups.cuh"

namespace readpath {
namespace {

constexpr const char* kEvictFirst = "evict_first";
constexpr const char* kNoAllocate = "no_allocate";

constexpr unsigned kBlock = 256;
constexpr int kLoadsPerThread = 8;
constexpr std::int64_t kBytesPerThread = kLoadsPerThread * sizeof(uint4);
constexpr std::int64_t kShortestStream = 32 << 20;

enum class Hint { none, evict_first, no_allocate };

struct StreamJob {
  const std::uint32_t* table;
  std::uint32_t entries;
  int reads;  // of the table, by each thread
  const uint4* stream;
  std::uint32_t* sums;
};

__device__ uint4 load_without_allocating(const uint4* at) {
  uint4 value;
#if __CUDA_ARCH__ >= 800
  std::uint64_t policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
  asm("ld.global.nc.L1::no_allocate.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
      : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
      : "l"(at), "l"(policy));
#else
  asm("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
      : "l"(at));
#endif
  return value;
}

__host__ __device__ std::uint32_t folded(std::uint32_t sum, uint4 words) {
  return sum * 3 + (words.x ^ words.y) + (words.z ^ words.w);
}

template <Hint kHint>
__global__ void __launch_bounds__(kBlock) read_beside_stream(const StreamJob job) {
  const std::uint32_t thread = blockIdx.x * kBlock + threadIdx.x;
  std::uint32_t streamed = 0;
#pragma unroll
  for (int i = 0; i < kLoadsPerThread; ++i) {
    const uint4* at = job.stream + (i * gridDim.x * kBlock + thread);
    streamed = folded(streamed, kHint == Hint::none          ? __ldg(at)
                                : kHint == Hint::evict_first ? __ldcs(at)
                                                             : load_without_allocating(at));
  }
  const std::uint32_t found = sum_at_random(thread, job.reads, job.entries, LdgReader{job.table});
  __stcs(job.sums + thread, streamed + found);  // so that the output takes no case's cache
}

// The stream repeats `period`.
std::vector<std::uint32_t> expected_sums(const std::vector<std::uint32_t>& table, int reads,
                                         const std::vector<uint4>& period, std::size_t threads) {
  std::vector<std::uint32_t> sums(threads);
  for (std::size_t thread = 0; thread < period.size(); ++thread) {
    for (int i = 0; i < kLoadsPerThread; ++i) {
      sums[thread] = folded(sums[thread], period[(i * threads + thread) % period.size()]);
    }
  }
  for (std::size_t i = period.size(); i < threads; ++i) sums[i] = sums[i - period.size()];
  const ArrayReader<std::uint32_t> read{table.data()};
  for (std::size_t i = 0; i < threads; ++i) sums[i] += sum_at_random(i, reads, table.size(), read);
  return sums;
}

TrialFactory stream_trials(const CaseId& model, const Gpu& gpu) {
  const std::int64_t stream_bytes = std::max(2 * gpu.l2_bytes, kShortestStream);
  const auto blocks = static_cast<unsigned>(stream_bytes / kBytesPerThread / kBlock);
  const std::size_t threads = std::size_t{blocks} * kBlock;
  const auto reads = static_cast<int>(8 * kBytesPerThread / model.at(key::kStreamBits));
  const auto values = seeded_bits<std::uint32_t>(model.at(key::kBytes) / 4, 1);
  const auto period = seeded_bits<uint4>(real::kPeriod, 2);
  const auto expected = std::make_shared<const std::vector<std::uint32_t>>(
      expected_sums(values, reads, period, threads));
  const auto table = std::make_shared<DeviceBuffer<std::uint32_t>>(values);
  const auto stream = real::tile(period, threads * kLoadsPerThread);
  return [=](const CaseId& id) {
    const std::string way = id.get(key::kVia);
    const auto kernel = way == kEvictFirst   ? read_beside_stream<Hint::evict_first>
                        : way == kNoAllocate ? read_beside_stream<Hint::no_allocate>
                                             : read_beside_stream<Hint::none>;
    const auto sums = std::make_shared<DeviceBuffer<std::uint32_t>>(threads);
    const StreamJob job{table->data(), static_cast<std::uint32_t>(table->size()), reads,
                        stream.get(), sums->data()};
    Trial trial{bind_launch(kernel, {blocks, kBlock}, job),
                check_against<std::uint32_t>(sums, expected)};
    trial.counting = Counting{Path::ldg};
    trial.counting->by_default = false;
    trial.resources = {table, stream};
    return trial;
  };
}

Group stream_group(std::int64_t bytes, std::int64_t stream_bits) {
  const CaseId plain{
      "advice", "ldg", "random", {key::kBytes(bytes), key::kStreamBits(stream_bits)}};
  return {{plain, via(plain, kEvictFirst), via(plain, kNoAllocate)},
          [plain](const Gpu& gpu) { return stream_trials(plain, gpu); }};
}

}  // namespace

// One table takes most of L1, and one much of L2. A table that is read often stays cached by
// itself, and one that is read seldom costs little, so each is tried at two rates.
std::vector<Group> stream_hint_groups() {
  return {stream_group(192 << 10, 32), stream_group(192 << 10, 128), stream_group(16 << 20, 128),
          stream_group(16 << 20, 1024)};
}

}  // namespace readpath
