#include <algorithm>

#include <readpath/harness/launch.cuh>
#include <readpath/harness/output.hpp>
#include <readpath/harness/seeded.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/table.cuh>

#include "staging.hpp"

namespace readpath {
namespace {

using SharedTable = Table<std::uint32_t, Shared>;

constexpr unsigned kBlock = 256;
// Blocks repeat after this many, whose threads cover any table that can be staged.
constexpr unsigned kBlockPeriod = 257;
// So much that the launch itself takes under 2% of the time.
constexpr std::int64_t kBytesForAnSm = 32 << 20;
constexpr std::int64_t kMostBlocksForAnSm = 1024;
constexpr unsigned kCopiesInFlight = 4;
constexpr std::size_t kLeastBulkBytes = 256;

__device__ const uint4* chunks_of(const SharedTable::Argument& table) {
  return reinterpret_cast<const uint4*>(table.data);
}

// One read a thread, and one sum a warp: more output would compete for L2.
__device__ void write_sums(const SharedTable::Argument& table, std::uint32_t* sums) {
  __syncthreads();
  const auto* staged = reinterpret_cast<const std::uint32_t*>(detail::dynamic_shared_chunks());
  const unsigned thread = blockIdx.x % kBlockPeriod * kBlock + threadIdx.x;
  std::uint32_t sum = staged[thread % table.entries] * (2 * threadIdx.x + 1);
  for (int step = kWarpSize / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  if (threadIdx.x % kWarpSize == 0) sums[(blockIdx.x * kBlock + threadIdx.x) / kWarpSize] = sum;
}

std::vector<std::uint32_t> expected_sums(const std::vector<std::uint32_t>& table, unsigned blocks) {
  std::vector<std::uint32_t> sums(std::min(blocks, kBlockPeriod) * kBlock / kWarpSize);
  for (unsigned thread = 0; thread < sums.size() * kWarpSize; ++thread) {
    sums[thread / kWarpSize] += table[thread % table.size()] * (2 * (thread % kBlock) + 1);
  }
  return sums;
}

enum class Way { library, words, wide, async, async_from_l2, bulk };

template <Way way>
__global__ void __launch_bounds__(kBlock)
    stage_once(const SharedTable::Argument table, unsigned /*copies*/, std::uint32_t* sums) {
  uint4* staged = detail::dynamic_shared_chunks();
  if (way == Way::library) detail::stage(staged, chunks_of(table), table.chunks);
  if (way == Way::wide) detail::stage_by_loads(staged, chunks_of(table), table.chunks);
  if (way == Way::words) {
    detail::stage_by_loads(reinterpret_cast<std::uint32_t*>(staged), table.data, table.entries);
  }
#if __CUDA_ARCH__ >= 800
  if (way == Way::async || way == Way::async_from_l2) {
    detail::stage_async<way == Way::async>(staged, chunks_of(table), table.chunks);
  }
#endif
#if __CUDA_ARCH__ >= 900
  if (way == Way::bulk) detail::stage_in_bulk(staged, chunks_of(table), table.chunks);
#endif
  write_sums(table, sums);
}

// One block an SM, with several bulk copies always on their way. No block starts or ends, and no
// copy waits for another, so only L2 and the SM's port set the rate.
__global__ void __launch_bounds__(kBlock)
    stage_without_pause(const SharedTable::Argument table, unsigned copies, std::uint32_t* sums) {
#if __CUDA_ARCH__ >= 900
  uint4* staged = detail::dynamic_shared_chunks();
  const unsigned warp = threadIdx.x / kWarpSize;
  if (threadIdx.x % kWarpSize == 0 && warp < kCopiesInFlight) {
    uint4* barrier = staged + table.chunks + warp;
    detail::open_barrier(barrier);
    for (unsigned turn = 0; turn * kCopiesInFlight + warp < copies; ++turn) {
      detail::copy_in_bulk(staged, chunks_of(table), table.chunks, barrier, turn);
    }
    detail::close_barrier(barrier);
  }
#endif
  write_sums(table, sums);
}

struct Stager {
  std::string_view via;
  void (*kernel)(SharedTable::Argument, unsigned, std::uint32_t*);
  int least_architecture;
};

const Stager kStagers[] = {{"", stage_once<Way::library>, 0},
                           {"words", stage_once<Way::words>, 0},
                           {"uint4", stage_once<Way::wide>, 0},
                           {"cp_async", stage_once<Way::async>, 80},
                           {"cp_async_l2", stage_once<Way::async_from_l2>, 80},
                           {"bulk", stage_once<Way::bulk>, 90},
                           {kStagingLimit, stage_without_pause, 90}};

void require_support(const Stager& stager, std::size_t bytes) {
  cudaFuncAttributes attributes{};
  READPATH_CUDA(cudaFuncGetAttributes(&attributes, stager.kernel));
  if (attributes.ptxVersion < stager.least_architecture) {
    throw CapacityError("this copy needs a GPU of sm_" + std::to_string(stager.least_architecture) +
                        " or later, and a build for it");
  }
  if (stager.least_architecture == 90 && bytes < kLeastBulkBytes) {
    throw CapacityError("a bulk copy is made of " + std::to_string(kLeastBulkBytes) +
                        " bytes or more");
  }
}

}  // namespace

TrialFactory open_staging(const std::vector<std::uint32_t>& values,
                          const std::vector<std::uint32_t>& on_device, const Gpu& gpu) {
  const auto table = std::make_shared<SharedTable>(on_device);
  return [=](const CaseId& id) {
    const std::string way = id.get(key::kVia);
    const Stager& stager = *std::find_if(std::begin(kStagers), std::end(kStagers),
                                         [&way](const Stager& one) { return one.via == way; });
    require_support(stager, table->shared_bytes());
    const bool is_limit = way == kStagingLimit;
    const auto copies = static_cast<unsigned>(id.at(key::kCopies));
    const auto blocks = static_cast<unsigned>(gpu.sms) * (is_limit ? 1 : copies);
    const std::size_t barriers = is_limit ? kCopiesInFlight * kChunkBytes : 0;
    const auto sums = std::make_shared<DeviceBuffer<std::uint32_t>>(blocks * kBlock / kWarpSize);

    Trial trial;
    trial.launch = bind_launch(stager.kernel, {blocks, kBlock, table->shared_bytes() + barriers},
                               table->argument(), copies, sums->data());
    trial.check = check_against<std::uint32_t>(
        sums, std::make_shared<std::vector<std::uint32_t>>(expected_sums(values, blocks)));
    trial.annotate = [bytes = 4.0 * values.size() * copies](CaseResult& result) {
      const double cycles = result.time_ns->median * result.details.at("clock_mhz") / 1e3;
      result.details[kBytesPerCycle] = bytes / cycles;
    };
    trial.resources.push_back(table);
    return trial;
  };
}

Group staging_group(std::int64_t bytes) {
  const std::int64_t copies =
      std::clamp<std::int64_t>(kBytesForAnSm / bytes, 1, kMostBlocksForAnSm);
  const CaseId plain{
      "reuse", name_of(Path::shared), "divergent", {key::kBytes(bytes), key::kCopies(copies)}};
  std::vector<CaseId> cases;
  for (const Stager& stager : kStagers) {
    cases.push_back(stager.via.empty() ? plain : via(plain, std::string(stager.via)));
  }
  return {cases, [bytes](const Gpu& gpu) {
            if (const auto limit = SharedTable::why_unsupported(bytes / 4)) {
              throw CapacityError(*limit);
            }
            const auto table = seeded_bits<std::uint32_t>(bytes / 4, bytes);
            return open_staging(table, table, gpu);
          }};
}

}  // namespace readpath
