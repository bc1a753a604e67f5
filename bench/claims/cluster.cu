// A table too large for one SM, read at random: by __ldg, or with `via:cluster` from the shared
// memory of a cluster of blocks. The cluster is the smallest that holds the table, so that most
// reads stay near, and its blocks last the whole launch, so that each stages its slice once.
#include <algorithm>
#include <cmath>

#include <readpath/capacity_error.hpp>
#include <readpath/cuda/device.hpp>
#include <readpath/harness/launch.cuh>
#include <readpath/harness/output.hpp>
#include <readpath/harness/seeded.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/paths/staging.cuh>
#include <readpath/workloads/array_reader.cuh>

#include "large_tables.hpp"
#include "random_lookups.cuh"

namespace readpath {
namespace {

constexpr unsigned kBlock = 1024;
constexpr unsigned kLargestCluster = 8;  // that every GPU with clusters allows
constexpr int kReadsPerItem = 64;
constexpr int kItemsPerThread = 8;  // with one block on each SM
// Items repeat after this many, which keeps the reference quick. It exceeds a block's share, or
// repeats would hit L1.
constexpr std::uint32_t kItemPeriod = 16381;

struct ClusterJob {
  const std::uint32_t* table;
  std::uint32_t entries;  // a power of two
  std::uint32_t items;
  std::uint32_t* sums;
};

// Blocks get equal shares, as clusters may leave some SMs out.
template <class Read>
__device__ void sum_share(const ClusterJob& job, Read read) {
  const std::uint32_t share = (job.items + gridDim.x - 1) / gridDim.x;
  const std::uint32_t end = min(job.items, (blockIdx.x + 1) * share);
  for (std::uint32_t item = blockIdx.x * share + threadIdx.x; item < end; item += kBlock) {
    job.sums[item] = sum_at_random(item % kItemPeriod, kReadsPerItem, job.entries, read);
  }
}

__global__ void __launch_bounds__(kBlock) read_in_place(const ClusterJob job) {
  sum_share(job, LdgReader{job.table});
}

#if __CUDA_ARCH__ >= 900
__device__ void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

__device__ std::uint32_t load_from_block(std::uint32_t rank, const std::uint32_t* own_word) {
  unsigned address = detail::shared_address(own_word);
  std::uint32_t value;
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
  asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(value) : "r"(address));
  return value;
}
#endif

// Each block holds 2^slice_bits entries.
__global__ void __launch_bounds__(kBlock) read_from_cluster(const ClusterJob job, int slice_bits) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ uint4 slice[];
  const std::uint32_t slice_entries = 1U << slice_bits;
  const std::uint32_t own_rank = blockIdx.x % (job.entries >> slice_bits);
  const auto* source = reinterpret_cast<const uint4*>(job.table + own_rank * slice_entries);
  for (unsigned i = threadIdx.x; i < slice_entries / 4; i += kBlock) slice[i] = __ldg(source + i);
  sync_cluster();
  const auto* words = reinterpret_cast<const std::uint32_t*>(slice);
  sum_share(job, [=](std::uint32_t index) {
    return load_from_block(index >> slice_bits, words + (index & (slice_entries - 1)));
  });
  sync_cluster();  // a block's shared memory ends with it, and others may still be reading
#endif
}

void require_clusters() {
  cudaFuncAttributes attributes{};
  READPATH_CUDA(cudaFuncGetAttributes(&attributes, read_from_cluster));
  if (attributes.ptxVersion < 90 || device_attribute(cudaDevAttrClusterLaunch) == 0) {
    throw CapacityError("clusters need a GPU of sm_90 or later, and a build for it");
  }
}

unsigned blocks_to_hold(std::size_t bytes) {
  const std::size_t limit = device_limits().shared_bytes;
  for (unsigned blocks = 2; blocks <= kLargestCluster; blocks *= 2) {
    if (bytes <= blocks * limit) return blocks;
  }
  throw CapacityError("a cluster holds at most " + std::to_string(kLargestCluster * limit) +
                      " bytes; this table needs " + std::to_string(bytes));
}

struct ClusterShape {
  LaunchShape shape;
  cudaLaunchAttribute size{cudaLaunchAttributeClusterDimension};

  cudaLaunchConfig_t config(cudaStream_t stream) {
    return {shape.grid, shape.block, shape.shared_bytes, stream, &size, 1};
  }
};

Launch cluster_launch(const ClusterJob& job) {
  require_clusters();
  const std::size_t bytes = job.entries * sizeof(std::uint32_t);
  const unsigned blocks = blocks_to_hold(bytes);
  ClusterShape cluster{{blocks, kBlock, bytes / blocks}};
  cluster.size.val.clusterDim = {blocks, 1, 1};
  const auto* function = reinterpret_cast<const void*>(read_from_cluster);
  const KernelInfo info = prepare_kernel(function, cluster.shape);

  int resident = 0;
  const cudaLaunchConfig_t one = cluster.config(nullptr);
  READPATH_CUDA(cudaOccupancyMaxActiveClusters(&resident, function, &one));
  if (resident == 0) {
    throw CapacityError("this GPU cannot run a cluster of " + std::to_string(blocks) + " blocks");
  }
  cluster.shape.grid = resident * blocks;
  const int slice_bits = std::ilogb(job.entries / blocks);
  return {[=](cudaStream_t stream) mutable {
            const cudaLaunchConfig_t config = cluster.config(stream);
            READPATH_CUDA(cudaLaunchKernelEx(&config, read_from_cluster, job, slice_bits));
          },
          info};
}

TrialFactory cluster_trials(std::uint32_t entries, const Gpu& gpu) {
  const auto values = seeded_bits<std::uint32_t>(entries, 1);
  const auto items = static_cast<std::uint32_t>(gpu.sms * kBlock * kItemsPerThread);
  const auto expected = std::make_shared<std::vector<std::uint32_t>>(std::min(items, kItemPeriod));
  const ArrayReader<std::uint32_t> read{values.data()};
  for (std::uint32_t item = 0; item < expected->size(); ++item) {
    (*expected)[item] = sum_at_random(item, kReadsPerItem, entries, read);
  }
  const auto table = std::make_shared<DeviceBuffer<std::uint32_t>>(values);
  const LaunchShape each_sm{static_cast<unsigned>(gpu.sms), kBlock};
  return [=](const CaseId& id) {
    const auto sums = std::make_shared<DeviceBuffer<std::uint32_t>>(items);
    const ClusterJob job{table->data(), entries, items, sums->data()};
    const Path path = parse_path(id.path);
    Trial trial{
        path == Path::shared ? cluster_launch(job) : bind_launch(read_in_place, each_sm, job),
        check_against<std::uint32_t>(sums, expected)};
    trial.counting = Counting{path};
    trial.counting->by_default = false;
    trial.resources.push_back(table);
    return trial;
  };
}

}  // namespace

std::vector<Group> cluster_groups() {
  std::vector<Group> groups;
  for (const std::int64_t bytes : {256 << 10, 512 << 10, 1 << 20}) {
    const Params keys = {key::kBytes(bytes), key::kReads(kReadsPerItem * kItemsPerThread)};
    std::vector<CaseId> cases = cases_on({Path::ldg, Path::shared}, {"advice", "", "random", keys});
    cases[1] = via(cases[1], "cluster");
    groups.push_back({cases, [bytes](const Gpu& gpu) { return cluster_trials(bytes / 4, gpu); }});
  }
  return groups;
}

}  // namespace readpath
