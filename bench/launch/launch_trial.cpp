#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include <readpath/harness/output.hpp>
#include <readpath/harness/seeded.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/model/read_order.hpp>

#include "launch.hpp"
#include "read/counter.hpp"
#include "read/read.hpp"

namespace readpath {
namespace {

constexpr std::int64_t kLaunchStreamInL2Sizes = 4;
constexpr std::uint32_t kOtherRounds = 2;

LaunchShape launch_shape(const CaseId& id) {
  const std::int64_t block = id.get(key::kBlock, kDefaultBlock);
  return {static_cast<unsigned>((id.at(key::kThreads) - 1) / block + 1),
          static_cast<unsigned>(block), static_cast<std::size_t>(id.get(key::kSharedBudget))};
}

std::uint32_t reads_of(const CaseId& id, double loads) {
  if (id.get(key::kVia) == kNoReads) return 0;
  return static_cast<std::uint32_t>(static_cast<double>(id.at(key::kReads)) * loads);
}

template <class Out, class Job>
Trial checked_trial(const TableKernel<Job>& kernel, Job job, Out* Job::*output, const CaseId& id,
                    std::vector<Out> expected) {
  const LaunchShape shape = launch_shape(id);
  const std::size_t threads = std::size_t{shape.grid.x} * shape.block.x;
  const auto buffer = std::make_shared<DeviceBuffer<Out>>(threads);
  job.*output = buffer->data();
  expected.resize(std::min(expected.size(), threads));
  Trial trial;
  trial.launch = kernel.bind(job, shape);
  trial.check = check_against<Out>(buffer, std::make_shared<std::vector<Out>>(std::move(expected)));
  trial.counting = Counting{.by_default = false};
  kernel.table.give_to(trial);
  return trial;
}

class LaunchData {
 public:
  LaunchData(const WordAccess& words, const CaseId& model, const Gpu& gpu)
      : element_(words.access.element),
        loads_(words.loads),
        table_(seeded_bits<std::uint8_t>(words.access.bytes(), 1)) {
    const LaunchShape shape = launch_shape(model);
    const std::uint32_t threads = shape.grid.x * shape.block.x;
    job_.reads = reads_of(model, loads_);
    job_.dependent = model.has(key::kDependent);
    list_indices(words.access, threads, gpu);
    job_.stream_bits = static_cast<std::uint32_t>(std::ceil(words.access.stream_bits / loads_));
    if (job_.stream_bits != 0) make_stream(threads, gpu);
    expected_ = reference();
  }

  StandIns<LaunchJob> place(Path path, std::uint8_t flip) const {
    std::vector<std::uint8_t> on_device = table_;
    for (std::uint8_t& byte : on_device) byte ^= flip;
    return with_width(element_,
                      [&](auto width) { return place_launch_table<width()>(path, on_device); });
  }

  Trial trial(const CaseId& id, const StandIns<LaunchJob>& kernels) const {
    const bool only_reads = id.get(key::kVia) == kOnlyReads;
    LaunchJob job = job_;
    job.reads = reads_of(id, loads_);
    job.other_rounds = only_reads ? 0 : kOtherRounds;
    // A dependent read cannot hold its address.
    const auto& kernel = only_reads && !job.dependent ? kernels.only_reads : kernels.other_work;
    return checked_trial(kernel, job, &LaunchJob::checksums, id,
                         job.reads == 0 ? std::vector<std::uint32_t>{0} : expected_);
  }

 private:
  // Held indices would hide the misses of a table past L1, so that gets new ones at every batch.
  void list_indices(Access access, std::uint32_t threads, const Gpu& gpu) {
    access.block = kDefaultBlock;
    const Indices indices(access, static_cast<int>(gpu.sms));
    job_.period = std::min(indices.plan().threads, threads);
    const std::uint32_t all = indices.plan().batches * kBatch / kLaunchBatch;
    job_.batches = may_miss_l1(access, gpu) ? std::min(all, job_.reads / kLaunchBatch + 1) : 1;
    rows_.resize(std::size_t{job_.batches} * kLaunchBatch * job_.period);
    for (std::uint32_t thread = 0; thread < job_.period; ++thread) {
      IndexBatch batch{};
      for (std::uint32_t row = 0; row < job_.batches * kLaunchBatch; ++row) {
        if (row % kBatch == 0) batch = indices.batch(thread, row / kBatch);
        rows_[std::size_t{row} * job_.period + thread] = batch.at[row % kBatch];
      }
    }
    job_.indices = indices_.emplace(rows_).data();
  }

  std::uint32_t chunks_per_thread() const {
    return static_cast<std::uint32_t>((std::uint64_t{job_.reads} * job_.stream_bits + 127) / 128);
  }

  // A launch that streams less than L2 holds finds it there, as a real one would.
  void make_stream(std::uint32_t threads, const Gpu& gpu) {
    const std::size_t most = kLaunchStreamInL2Sizes * gpu.l2_bytes / sizeof(uint4);
    stream_.emplace(std::bit_ceil(std::min(std::size_t{threads} * chunks_per_thread(), most)));
    READPATH_CUDA(cudaMemset(stream_->data(), kStreamedWord & 0xff, stream_->bytes()));
    READPATH_CUDA(cudaDeviceSynchronize());
    job_.stream = stream_->data();
    job_.stream_size = static_cast<std::uint32_t>(stream_->size());
  }

  std::vector<std::uint32_t> reference() const {
    std::vector<std::uint32_t> values(rows_.size());
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      std::array<std::uint32_t, 4> words{};
      std::memcpy(words.data(), &table_[rows_[i] * element_.bytes], element_.bytes);
      values[i] = words[0] + words[1] + words[2] + words[3];
    }
    std::vector<std::uint32_t> sums(job_.period);
    for (std::size_t read = 0; read < job_.reads; ++read) {
      const std::uint32_t* row = &values[read * job_.period % values.size()];
      for (std::uint32_t i = 0; i < job_.period; ++i) sums[i] = with_read(sums[i], row[i]);
    }
    for (std::uint32_t& sum : sums) sum += chunks_per_thread() * 4 * kStreamedWord;
    return sums;
  }

  Element element_;
  double loads_;
  std::vector<std::uint8_t> table_;
  LaunchJob job_;
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> expected_;
  std::optional<DeviceBuffer<std::uint32_t>> indices_;
  std::optional<DeviceBuffer<uint4>> stream_;
};

// A thread that reads less than the table reads its start.
Trial counter_launch(const CaseId& id, const std::vector<float>& table,
                     const StandIns<CounterJob>& kernels) {
  const std::uint32_t reads = reads_of(id, 1);
  CounterJob job{static_cast<int>(std::clamp<std::size_t>(reads, 1, table.size()))};
  job.rounds = (reads + job.entries / 2) / job.entries;
  const auto& kernel = id.get(key::kVia) == kOnlyReads ? kernels.only_reads : kernels.other_work;
  return checked_trial(kernel, job, &CounterJob::sums, id, counter_sums(table, job));
}

}  // namespace

TrialFactory open_launch(const Access& access, const CaseId& model, const Gpu& gpu,
                         std::uint8_t flip) {
  if (access.at_counter) {
    const std::vector<float> table = seeded_floats(access.entries, 1);
    std::vector<float> on_device = table;
    if (flip != 0) on_device[0] *= 2;
    return [=, placed = std::map<Path, StandIns<CounterJob>>()](const CaseId& id) mutable {
      const Path path = parse_path(id.path);
      if (!placed.contains(path)) placed.emplace(path, place_counter_table(path, on_device));
      return counter_launch(id, table, placed.at(path));
    };
  }
  const auto data_for = [=](bool in_registers) {
    return std::make_shared<const LaunchData>(as_words(access, in_registers), model, gpu);
  };
  return [=, shared = data_for(false),
          placed = std::map<Path, StandIns<LaunchJob>>()](const CaseId& id) mutable {
    const Path path = parse_path(id.path);
    require_capacity(path, access);
    const auto data = is_in_registers(path) ? data_for(true) : shared;
    if (!placed.contains(path)) placed.emplace(path, data->place(path, flip));
    Trial trial = data->trial(id, placed.at(path));
    trial.resources.push_back(data);
    return trial;
  };
}

}  // namespace readpath
