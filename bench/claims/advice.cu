// Suite advice: cases that only a single piece of advice needs. Those with large tables have files
// of their own. Here, all but the last run one loop of uniform reads.
//
//   reads:4096            a long kernel, with the table in a 64 KiB buffer
//   via:small_buffer      in a 1 KiB buffer, in a translation unit without large ones
//   via:block_uniform     the whole block reads the same addresses, not only each warp
//   via:constant_pointer  a __constant__ pointer to a table in global memory
//   reads:8               one short launch as the GPU sees it; with launches:N, N of them in a row
//   via:round_trip        the host writes the symbol, a kernel reads it, and the host reads it back
//   symbols:256           the host writes 256 symbols, and one kernel reads them all
#include <readpath/bench/suites.hpp>
#include <readpath/harness/over_paths.cuh>
#include <readpath/harness/seeded.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/workloads/lookups.cuh>

#include "advice_symbols.hpp"
#include "large_tables.hpp"
#include "workloads/workload.hpp"

namespace readpath {
namespace {

struct OversizedTag;
using OversizedBuffer = Table<std::uint32_t, Constant<OversizedTag>>;
using SmallArgument = Table<std::uint32_t, Param<256>>;
using Words = std::vector<std::uint32_t>;

constexpr const char* kSmallBuffer = "small_buffer";
constexpr const char* kBlockUniform = "block_uniform";
constexpr const char* kConstantPointer = "constant_pointer";
constexpr const char* kRoundTrip = "round_trip";

constexpr unsigned kBlock = 1024;

void write_symbol(const void* symbol, const void* values, std::size_t bytes) {
  READPATH_CUDA(cudaMemcpyToSymbol(symbol, values, bytes));
  READPATH_CUDA(cudaStreamSynchronize(nullptr));
}

class LookupTrials {
 public:
  LookupTrials(const CaseId& model, const Gpu& gpu)
      : table_(seeded_bits<std::uint32_t>(model.at(key::kBytes) / 4, 1)),
        rounds_(model.at(key::kReads) / kLookupsPerRound),
        shape_{static_cast<unsigned>(gpu.sms), kBlock} {}

  Trial operator()(const CaseId& id) {
    const std::string way = id.get(key::kVia);
    const auto sums = std::make_shared<DeviceBuffer<std::uint32_t>>(shape_.grid.x * kBlock);
    const LookupJob job{static_cast<std::uint32_t>(table_.size()), rounds_,
                        way == kBlockUniform ? kBlock : kWarpSize, sums->data()};
    Trial trial = bound(parse_path(id.path), way, job);
    trial.check = check_against<std::uint32_t>(sums, reference(job));
    if (way == kRoundTrip) trial = with_round_trip(trial);
    if (const auto launches = static_cast<int>(id.get(key::kLaunches, 1)); launches > 1) {
      trial.launch = in_sequence(std::vector<Launch>(launches, trial.launch));
      trial.operations = launches;
      return trial;
    }
    trial.counting = Counting{parse_path(id.path)};
    trial.counting->reads = 1.0 * sums->size() / kWarpSize * rounds_ * kLookupsPerRound;
    trial.counting->other_global_loads = false;
    trial.counting->by_default = way == kConstantPointer;
    return trial;
  }

 private:
  std::size_t bytes() const { return table_.size() * sizeof(std::uint32_t); }

  std::shared_ptr<const Words> reference(const LookupJob& job) const {
    const auto sums = std::make_shared<Words>();
    for (std::uint32_t thread = 0; thread < kBlock; ++thread) {
      sums->push_back(sum_of_lookups(job, thread, ArrayReader<std::uint32_t>{table_.data()}));
    }
    return sums;
  }

  Trial bound(Path path, const std::string& way, const LookupJob& job) {
    if (way == kSmallBuffer || way == kRoundTrip) {
      write_symbol(small_buffer_kernel().symbol, table_.data(), bytes());
      return {bind_launch(small_buffer_kernel().kernel, shape_, job)};
    }
    if (way == kConstantPointer) {
      const auto table = std::make_shared<DeviceBuffer<std::uint32_t>>(table_);
      const std::uint32_t* pointer = table->data();
      write_symbol(constant_pointer_kernel().symbol, &pointer, sizeof pointer);
      Trial trial{bind_launch(constant_pointer_kernel().kernel, shape_, job)};
      trial.resources.push_back(table);
      return trial;
    }
    if (path == Path::param) return reading(std::make_shared<SmallArgument>(table_), job);
    if (!oversized_) oversized_ = std::make_shared<OversizedBuffer>(table_);
    return reading(oversized_, job);
  }

  template <class Owner>
  Trial reading(const std::shared_ptr<Owner>& table, const LookupJob& job) const {
    Trial trial{bind_launch(look_up<ArgumentOf<Owner>>, shape_, job, table->argument())};
    trial.resources.push_back(table);
    return trial;
  }

  // The host writes the symbol, the kernel reads it, and the host reads it back.
  Trial with_round_trip(Trial trial) const {
    const void* symbol = small_buffer_kernel().symbol;
    const auto returned = std::make_shared<Words>(table_.size());
    trial.launch.enqueue = [=, table = table_, size = bytes(),
                            kernel = trial.launch.enqueue](cudaStream_t stream) {
      READPATH_CUDA(
          cudaMemcpyToSymbolAsync(symbol, table.data(), size, 0, cudaMemcpyHostToDevice, stream));
      kernel(stream);
      READPATH_CUDA(cudaMemcpyFromSymbolAsync(returned->data(), symbol, size, 0,
                                              cudaMemcpyDeviceToHost, stream));
    };
    const Check sums = trial.check;
    trial.check.poison = [=, size = bytes()] {
      sums.poison();
      std::fill(returned->begin(), returned->end(), 0);
      write_symbol(symbol, returned->data(), size);
    };
    trial.check.mismatch = [=, table = table_] {
      const auto difference = sums.mismatch();
      return difference ? difference : first_mismatch(*returned, table);
    };
    return trial;
  }

  Words table_;
  std::uint32_t rounds_;
  LaunchShape shape_;
  std::shared_ptr<OversizedBuffer> oversized_;
};

Trial many_symbols_trial(const CaseId& /*id*/) {
  const auto values = std::make_shared<const Words>(seeded_bits<std::uint32_t>(kManySymbols, 1));
  const std::vector<const void*> symbols = many_symbols();
  for (int i = 0; i < kManySymbols; ++i) write_symbol(symbols[i], &(*values)[i], 4);
  const auto output = std::make_shared<DeviceBuffer<std::uint32_t>>(kManySymbols);
  return {bind_launch(many_symbols_kernel(), {1, 1}, output->data()),
          check_against<std::uint32_t>(output, values)};
}

Group lookup_group(std::int64_t bytes, std::int64_t reads, std::int64_t launches,
                   const std::vector<std::pair<Path, std::string>>& contenders) {
  CaseId model{"advice", "", "uniform", {key::kBytes(bytes), key::kReads(reads)}};
  if (launches > 1) model.params.push_back(key::kLaunches(launches));
  std::vector<CaseId> cases;
  for (const auto& [path, way] : contenders) {
    const CaseId id = cases_on({path}, model)[0];
    cases.push_back(way.empty() ? id : via(id, way));
  }
  return {cases, [model](const Gpu& gpu) -> TrialFactory { return LookupTrials(model, gpu); }};
}

// Most groups come in several forms, so that no verdict rests on one case.
std::vector<Group> advice_groups(const Sweep& sweep) {
  if (sweep.quick) return {};
  std::vector<Group> groups;
  for (const std::int64_t bytes : {256, 1024}) {
    groups.push_back(lookup_group(bytes, 4096, 1,
                                  {{Path::constant, ""},
                                   {Path::constant, kSmallBuffer},
                                   {Path::constant, kBlockUniform},
                                   {Path::global, kConstantPointer}}));
  }
  // Launches in a row count the host's share too, but a busy host makes them unsteady.
  for (const std::int64_t launches : {1, 32, 256}) {
    groups.push_back(
        lookup_group(200, kLookupsPerRound, launches,
                     {{Path::constant, ""}, {Path::constant, kSmallBuffer}, {Path::param, ""}}));
  }
  for (const std::int64_t bytes : {256, 1024}) {
    groups.push_back(lookup_group(bytes, 64, 16, {{Path::constant, kRoundTrip}}));
  }
  const CaseId symbols{"advice", "constant", "fixed", {key::kSymbols(kManySymbols)}};
  groups.push_back(
      {{symbols}, [](const Gpu& /*gpu*/) -> TrialFactory { return many_symbols_trial; }});
  for (const std::vector<Group>& more : {cluster_groups(), stream_hint_groups()}) {
    groups.insert(groups.end(), more.begin(), more.end());
  }
  return groups;
}

}  // namespace

Suite advice_suite() {
  Suite suite{"advice", {}, advice_groups};
  suite.info.title = "Cases for single claims";
  suite.info.rivals = false;
  return suite;
}

}  // namespace readpath
