#include <cstring>
#include <future>
#include <numeric>

#include <readpath/harness/seeded.hpp>

#include "read.hpp"

namespace readpath {
namespace {

constexpr std::int64_t kStreamInL2Sizes = 4;  // so that it comes from DRAM
constexpr std::size_t kReferenceWorkers = 8;

template <class Word, std::size_t Words = 1>
std::uint32_t sum_of_batch(const std::uint8_t* table, const IndexBatch& batch) {
  std::uint32_t sum = 0;
  for (int read = 0; read < kBatch; ++read) {
    std::array<Word, Words> words{};
    std::memcpy(words.data(), table + batch.at[read] * sizeof(words), sizeof(words));
    sum = add_read(sum, read, std::accumulate(words.begin(), words.end(), std::uint32_t{0}));
  }
  return sum;
}

auto batch_summer(Element element) {
  switch (element.bytes) {
    case 1:
      return &sum_of_batch<std::uint8_t>;
    case 2:
      return &sum_of_batch<std::uint16_t>;
    case 4:
      return &sum_of_batch<std::uint32_t>;
    case 8:
      return &sum_of_batch<std::uint32_t, 2>;
    default:
      return &sum_of_batch<std::uint32_t, 4>;
  }
}

DeviceBuffer<std::uint64_t> make_streamed_words(std::size_t threads, const Gpu& gpu) {
  std::vector<std::uint64_t> row(threads);
  for (std::size_t thread = 0; thread < threads; ++thread) row[thread] = stream_word(thread);
  const std::size_t row_bytes = threads * sizeof(std::uint64_t);
  const std::size_t rows = kStreamInL2Sizes * gpu.l2_bytes / row_bytes + 1;

  const DeviceBuffer<std::uint64_t> first(row);
  DeviceBuffer<std::uint64_t> stream(rows * threads);
  for (std::size_t i = 0; i < rows; ++i) {
    READPATH_CUDA(
        cudaMemcpy(stream.data() + i * threads, first.data(), row_bytes, cudaMemcpyDeviceToDevice));
  }
  return stream;
}

}  // namespace

ReadData::ReadData(const Access& wanted, const Gpu& device, double loads_in_a_read)
    : access(wanted),
      gpu(device),
      loads(loads_in_a_read),
      indices(wanted, static_cast<int>(device.sms)),
      sample(indices.sample()),
      table(seeded_bits<std::uint8_t>(wanted.bytes(), 1)),
      expected(reference()),
      plan(indices.plan()) {
  if (!indices.listed().empty()) plan.listed = listed.emplace(indices.listed()).data();
  if (access.stream_bits != 0)
    stream = make_streamed_words(gpu.sms * threads_per_sm(access.block), gpu);
}

std::vector<std::uint64_t> ReadData::reference() const {
  const auto sum = batch_summer(access.element);
  const std::uint32_t distinct = indices.distinct_lanes();
  std::vector<std::uint64_t> checksums(indices.plan().threads);
  const auto sum_threads = [&](std::uint32_t first, std::size_t end) {
    for (std::uint32_t thread = first; thread < end; ++thread) {
      if (thread % kWarpSize >= distinct) {
        checksums[thread] = checksums[thread - distinct];
        continue;
      }
      for (std::uint32_t batch = 0; batch < indices.plan().batches; ++batch) {
        checksums[thread] += batch_checksum(sum(table.data(), indices.batch(thread, batch)));
      }
    }
  };
  const std::size_t share = (checksums.size() / kWarpSize / kReferenceWorkers + 1) * kWarpSize;
  std::vector<std::future<void>> workers;
  for (std::size_t first = 0; first < checksums.size(); first += share) {
    workers.push_back(std::async(std::launch::async, sum_threads, first,
                                 std::min(first + share, checksums.size())));
  }
  for (std::future<void>& worker : workers) worker.get();
  return checksums;
}

}  // namespace readpath
