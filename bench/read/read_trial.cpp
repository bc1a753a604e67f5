#include <future>

#include <readpath/capacity_error.hpp>
#include <readpath/cuda/device.hpp>
#include <readpath/harness/output.hpp>
#include <readpath/model/passes.hpp>
#include <readpath/model/read_order.hpp>

#include "common/block_spans.hpp"
#include "read.hpp"

namespace readpath {
namespace {

constexpr double kIssueCyclesPerLoad = 0.25;  // an SM issues four instructions a cycle
constexpr double kWideAddressCycles = 1;      // and one 64-bit multiply-add
constexpr std::uint32_t kLeastCountedBatches = 128;
constexpr double kIssueBoundShare = 0.9;

bool has_wide_addresses(Path path) { return home_of(path) == Home::global; }

// One kernel with its output. Its launch is bound again whenever its length changes.
class ReadKernel {
 public:
  ReadKernel(TableKernel<ReadJob> loop, bool holds, std::shared_ptr<const ReadData> data)
      : loop_(std::move(loop)),
        holds_(holds),
        data_(std::move(data)),
        shape_(shape_for(data_->access.block, data_->gpu)),
        checksums_(std::size_t{shape_.grid.x} * shape_.block.x),
        spans_(shape_.grid.x) {
    set_rounds(1);
  }

  void set_rounds(std::uint32_t rounds) {
    rounds_ = rounds;
    job_ = {.plan = data_->plan,
            .steps = data_->plan.batches * rounds,
            .hold = holds_ ? rounds : 1,
            .checksums = checksums_.data(),
            .spans = spans_.data()};
    if (data_->stream) {
      job_.stream = {data_->stream->data(), static_cast<std::uint32_t>(data_->stream->size()),
                     static_cast<std::uint32_t>(data_->access.stream_bits * kBatch / 64)};
    }
    launch_ = loop_.bind(job_, shape_);
  }

  const Launch& launch() const { return launch_; }
  double reads_per_round() const {
    return static_cast<double>(checksums_.size()) / kWarpSize * data_->plan.batches * kBatch /
           data_->loads;
  }
  double cycles() const { return busy_cycles(spans_.download()) / (reads_per_round() * rounds_); }

  void poison_output() const { poison(checksums_); }
  std::optional<std::string> mismatch() const {
    std::vector<std::uint64_t> expected(checksums_.size());
    const std::uint64_t streamed = std::uint64_t{job_.steps} * job_.stream.loads;
    for (std::uint32_t thread = 0; thread < expected.size(); ++thread) {
      expected[thread] = rounds_ * data_->expected[thread % data_->expected.size()] +
                         streamed * stream_word(thread);
    }
    return first_mismatch_on_device(checksums_, expected);
  }

 private:
  TableKernel<ReadJob> loop_;
  bool holds_;
  std::shared_ptr<const ReadData> data_;
  LaunchShape shape_;
  DeviceBuffer<std::uint64_t> checksums_;
  DeviceBuffer<BlockSpan> spans_;
  std::uint32_t rounds_ = 1;
  ReadJob job_;
  Launch launch_;
};

Trial trial_of(const std::shared_ptr<ReadKernel>& kernel) {
  Trial trial;
  trial.launch = {[kernel](cudaStream_t stream) { kernel->launch().enqueue(stream); },
                  kernel->launch().kernel};
  trial.check = {[kernel] { kernel->poison_output(); }, [kernel] { return kernel->mismatch(); }};
  trial.set_rounds = [kernel](std::uint32_t rounds) { kernel->set_rounds(rounds); };
  trial.cycles = [kernel] { return kernel->cycles(); };
  return trial;
}

bool is_issue_bound(Path path, const ReadData& data, bool holds, const CaseResult& result) {
  const Access& access = data.access;
  if (home_of(path) == Home::registers) return false;  // issuing is all that its reads are
  const auto control = result.details.find("control_cycles");
  if (control == result.details.end() || !result.cycles) return false;
  // The control streams too, so with held indices it is the floor that the traffic sets, not issue.
  if (holds && access.stream_bits != 0) return false;
  // The control has neither the load nor, for a fresh index, the making of a global address.
  const bool wide_addresses = !holds && has_wide_addresses(path);
  const double floor =
      control->second + data.loads * ((wide_addresses ? kWideAddressCycles : 0) +
                                      kIssueCyclesPerLoad * loads_per_read(path, access.element));
  return floor > kIssueBoundShare * result.cycles->median;
}

}  // namespace

void require_capacity(Path path, const Access& access) {
  const auto limit = why_unsupported(path, access.element.bytes, access.entries, device_limits());
  if (limit) throw CapacityError(*limit);
}

Trial read_trial(const CaseId& id, const std::shared_ptr<const ReadData>& data) {
  const Path path = parse_path(id.path);
  const auto [loop, control] = with_width(
      data->access.element, [&](auto width) { return place_read_table<width()>(path, *data); });
  const bool holds = !renews_indices(path, data->access, data->gpu);
  const auto kernel = std::make_shared<ReadKernel>(loop, holds, data);
  Trial trial = trial_of(kernel);
  trial.control =
      std::make_shared<Trial>(trial_of(std::make_shared<ReadKernel>(control, holds, data)));
  trial.counting = Counting{.path = path,
                            .reads = kernel->reads_per_round(),
                            .other_global_loads = data->stream || (data->listed && !holds),
                            .by_default = path != Path::constant_indexed,
                            .min_rounds = std::max(1U, kLeastCountedBatches / data->plan.batches)};
  loop.table.give_to(trial);
  // All warps wait together for each first miss, which only a long hold makes negligible.
  if (holds && data->access.pattern == Pattern::sequential && has_wide_addresses(path)) {
    trial.steady_rounds = 128;
  }
  // Worked out while the GPU is timed.
  const std::shared_future<double> passes = std::async(std::launch::async, [path, data] {
    return predict_passes(path, data->access.element, data->sample);
  });
  trial.annotate = [path, holds, data, passes](CaseResult& result) {
    if (passes.get() > 0) result.passes.predicted = data->loads * passes.get();
    if (is_issue_bound(path, *data, holds, result)) {
      result.flags.emplace_back(flag::kIssueBound);
    }
  };
  return trial;
}

}  // namespace readpath
