#include <string>

#include <readpath/fallback.cuh>

#include "gather.cuh"
#include "gpu_test.hpp"

namespace readpath {
namespace {

struct Tag;

template <class P>
void expect_capacity(std::size_t most, const std::string& limit) {
  SCOPED_TRACE(name_of(P::id));
  const std::vector<int> values = counting_from(5, most + 1);
  EXPECT_EQ(differences(Table<int, P>(values.data(), most), values), 0);
  try {
    const Table<int, P> table(values);
    ADD_FAILURE() << "one more entry was accepted";
  } catch (const CapacityError& error) {
    EXPECT_NE(std::string(error.what()).find("at most " + limit), std::string::npos)
        << error.what();
  }
}

using Capacity = GpuTest;

TEST_F(Capacity, TheLastEntryFitsAndTheNextNamesTheLimit) {
  expect_capacity<Constant<Tag, 8192>>(2048, "8192 bytes");
  expect_capacity<Param<4000>>(1000, "4000 bytes");
  expect_capacity<Param<32000>>(8000, "32000 bytes");
  expect_capacity<Registers<>>(8, "32 bytes");
  expect_capacity<Shuffle>(32, "32 entries");
  const std::size_t shared = device_limits().shared_bytes;
  expect_capacity<Shared>(shared / 4, std::to_string(shared));
  expect_capacity<SharedReplicated>(shared / 128, std::to_string(shared));
}

TEST_F(Capacity, AnEmptyTableIsRefused) {
  EXPECT_THROW((Table<int, Global>(std::vector<int>{})), std::invalid_argument);
}

TEST_F(Capacity, FallsBackToGlobalOnlyPastTheLimit) {
  for (const std::size_t size : {2048, 2049}) {
    const std::vector<int> values = counting_from(-9, size);
    const TableOrGlobal<int, Constant<Tag, 8192>> either(values);
    EXPECT_EQ(either.fell_back(), size == 2049);
    either.visit([&](const auto& table) {
      EXPECT_EQ(std::decay_t<decltype(table)>::Argument::path,
                size == 2049 ? Path::global : Path::constant);
      EXPECT_EQ(differences(table, values), 0);
    });
  }
}

template <class First, class Second>
__global__ void subtract(const __grid_constant__ First first, const __grid_constant__ Second second,
                         int* out) {
  const auto a = first.open();
  const auto b = second.open();
  out[threadIdx.x] = a[threadIdx.x] - 2 * b[blockDim.x - 1 - threadIdx.x];
}

template <class First, class Second>
void expect_two_tables_apart() {
  constexpr int kSize = 37;
  const Table<int, First> a(counting_from(1000, kSize));
  const Table<int, Second> b(counting_from(1, kSize));
  const DeviceBuffer<int> out(kSize);
  const auto [shared_bytes, first, second] = lay_out(5, a, b);
  EXPECT_EQ(shared_bytes, 16 + a.shared_bytes() + b.shared_bytes());
  subtract<<<1, kSize, shared_bytes>>>(first, second, out.data());
  READPATH_CUDA(cudaGetLastError());
  const std::vector<int> actual = out.download();
  for (int i = 0; i < kSize; ++i) EXPECT_EQ(actual[i], 1000 + i - 2 * (kSize - i)) << i;
}

using TwoTables = GpuTest;

TEST_F(TwoTables, ShareOneKernel) {
  expect_two_tables_apart<Shared, Shared>();
  expect_two_tables_apart<Shared, SharedReplicated>();
  expect_two_tables_apart<SharedReplicated, Shared>();
  expect_two_tables_apart<Param<256>, Shared>();
}

TEST_F(TwoTables, AreNotStagedOverEachOtherByDefault) {
  const Table<int, Shared> a(counting_from(1000, 1));
  const Table<int, SharedReplicated> b(counting_from(3, 1));
  const Table<int, Ldg> unstaged(counting_from(5, 1));
  const DeviceBuffer<int> out(1);
  const auto difference = [&](const auto& first, const auto& second) {
    subtract<<<1, 1, first.shared_bytes() + second.shared_bytes()>>>(first.argument(),
                                                                     second.argument(), out.data());
    return out.download()[0];
  };
  EXPECT_THROW(difference(a, b), std::logic_error);
  EXPECT_EQ(difference(a, unstaged), 990);
  EXPECT_EQ(difference(unstaged, b), -1);
  EXPECT_EQ(difference(a, a), -1000);
}

TEST_F(TwoTables, AMisalignedOffsetIsRefused) {
  const Table<int, Shared> table(counting_from(0, 3));
  EXPECT_THROW(table.argument(12), std::invalid_argument);
}

}  // namespace
}  // namespace readpath
