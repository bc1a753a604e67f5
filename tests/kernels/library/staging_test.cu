#include "gather.cuh"
#include "gpu_test.hpp"

namespace readpath {
namespace {

using Staged = GpuTest;

static_assert(staging_for(512, 256, 90) == Staging::wide);
static_assert(staging_for(513, 256, 90) == Staging::async);
static_assert(staging_for(1024, 256, 90) == Staging::bulk);
static_assert(staging_for(1024, 63, 90) == Staging::async_from_l2);
static_assert(staging_for(4096, 512, 90) == Staging::async_from_l2);
static_assert(staging_for(1024, 256, 80) == Staging::async);
static_assert(staging_for(1024, 256, 75) == Staging::wide);

const dim3 kBlocks[] = {1, 33, 63, 64, 256, 1024, {5, 3, 7}};

// On both sides of each change of way, and with every length of last line.
TEST_F(Staged, EverySizeArrivesWholeInAnyBlock) {
  for (const int size : {1, 2047, 2049, 4092, 4093, 4096, 4097, 4101, 4124, 4125, 8193, 12288}) {
    const std::vector<int> values = counting_from(size, size);
    const Table<int, Shared> table(values);
    for (const dim3 block : kBlocks) {
      EXPECT_EQ(differences(table, values, block), 0) << size << " in " << block.x;
    }
  }
}

TEST_F(Staged, EveryLaneGetsItsCopyInAnyBlock) {
  const std::vector<int> values = counting_from(7, 301);
  const Table<int, SharedReplicated> table(values);
  for (const dim3 block : kBlocks) EXPECT_EQ(differences(table, values, block), 0) << block.x;
}

// Later warps still read the last entries while the first opens the table again.
__global__ void open_often(const Table<int, Shared>::Argument argument, int last, int* wrong) {
  int* own = reinterpret_cast<int*>(detail::dynamic_shared_chunks());
  if (threadIdx.x < 4) own[threadIdx.x] = -1;
  for (int round = 0; round < 20; ++round) {
    const auto table = argument.open();
    for (unsigned read = 0; read < threadIdx.x; ++read) {
      const int index = last - static_cast<int>(read % 4);
      if (*const_cast<const volatile int*>(&table[index]) != index) atomicAdd(wrong, 1);
    }
  }
  if (own[threadIdx.x % 4] != -1) atomicAdd(wrong, 1);
}

TEST_F(Staged, ALargeTableCanBeOpenedAgainAndLeavesItsNeighbourAlone) {
  constexpr int kSize = 8192;
  const Table<int, Shared> table(counting_from(0, kSize));
  const DeviceBuffer<int> wrong(std::vector<int>{0});
  open_often<<<300, 256, 16 + table.shared_bytes()>>>(table.argument(16), kSize - 1, wrong.data());
  READPATH_CUDA(cudaGetLastError());
  EXPECT_EQ(wrong.download()[0], 0);
}

}  // namespace
}  // namespace readpath
