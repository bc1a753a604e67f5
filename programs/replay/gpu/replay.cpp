#include "replay.hpp"

#include <algorithm>

#include <readpath/harness/handles.hpp>

#include "programs/ptx/survey/needs.hpp"

namespace readpath::captured {
namespace {

constexpr int kRepeats = 3;
constexpr int kRepeatsOfSums = 8;  // whose spread becomes a tolerance

}  // namespace

Replay::Replay(const Subject& subject, int device)
    : subject_(subject),
      device_(device),
      memory_(subject, device),
      original_(load({kernel_alone(subject.module, subject.kernel)})) {}

std::unique_ptr<LoadedKernel> Replay::load(const ptx::Rewritten& code) const {
  READPATH_CUDA(cudaSetDevice(device_));
  return std::make_unique<LoadedKernel>(subject_, memory_, code);
}

double Replay::launch_afresh(const LoadedKernel& kernel) const {
  const OwnedEvent start = make_event();
  const OwnedEvent stop = make_event();
  memory_.restore(kernel.places());
  READPATH_CUDA(cudaEventRecord(start.get()));
  kernel.launch(nullptr);
  READPATH_CUDA(cudaEventRecord(stop.get()));
  if (const cudaError_t fault = cudaDeviceSynchronize(); fault != cudaSuccess) {
    throw std::runtime_error(std::string("it crashed: ") + cudaGetErrorString(fault));
  }
  float milliseconds = 0;
  READPATH_CUDA(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
  return 1e6 * milliseconds;
}

double Replay::run_original() {
  const double ns = launch_afresh(*original_);
  memory_.keep_as_reference(original_->places());
  return ns;
}

std::vector<ptx::ProbeReads> Replay::survey() {
  const std::vector<ptx::Probe> probes = probes_of(subject_.module, subject_.kernel);
  const DeviceBuffer<ptx::Tally> tallies{
      std::vector<ptx::Tally>(std::max<std::size_t>(probes.size(), 1) * ptx::kTalliesPerProbe)};
  const DeviceBuffer<ptx::SampledRead> samples(ptx::sample_room(probes.size()));
  const DeviceBuffer<std::uint32_t> count{std::vector<std::uint32_t>(1)};
  ptx::SurveyBuffers buffers{address_of(tallies.data()), address_of(samples.data()),
                             address_of(count.data()), memory_.touched(), memory_.pieces()};
  for (const ptx::Probe& probe : probes) {
    const ptx::Table& table = subject_.kernel.tables[probe.table];
    if (table.space == ptx::Space::pointer)
      buffers.pointers[probe.table] = subject_.pointer_of(table);
  }
  launch_afresh(LoadedKernel(
      subject_, memory_, {instrument(subject_.module, subject_.kernel, probes, buffers)}, true));

  std::vector<ptx::SampledRead> taken(std::min<std::size_t>(count.download()[0], samples.size()));
  READPATH_CUDA(cudaMemcpy(taken.data(), samples.data(), taken.size() * sizeof(ptx::SampledRead),
                           cudaMemcpyDeviceToHost));
  return gather(probes, tallies.download(), taken);
}

Repeatability Replay::settle_check() {
  Repeatability found;
  Difference& spread = found.spread;
  for (int i = 0; i < (spread.has_sums ? kRepeatsOfSums : kRepeats); ++i) {
    const Difference again = run(*original_).difference;
    spread = {std::max(spread.bytes, again.bytes), std::max(spread.sums, again.sums),
              std::max(spread.largest, again.largest), again.has_sums};
  }
  if (spread.bytes == 0 && !spread.has_sums) {
    found.matches_program = memory_.reference_matches_program();
  }
  // A launch in a loop often writes the very bytes that the one before it left.
  bool reads_unseen = spread.bytes != 0;
  if (!reads_unseen) {
    memory_.spoil();
    reads_unseen = run(*original_).difference.bytes != 0;  // through a texture, say
    if (reads_unseen) memory_.load();
  }
  memory_.find_inputs(reads_unseen);
  found.changes_nothing = memory_.changes().none();
  return found;
}

Outcome Replay::run(const LoadedKernel& kernel) const {
  const double ns = launch_afresh(kernel);
  return {ns, memory_.against_reference(kernel.places())};
}

Trial Replay::trial(const LoadedKernel& kernel) const {
  Trial trial{{[&kernel](cudaStream_t stream) { kernel.launch(stream); }, kernel.info()}};
  trial.before_launch = [this, &kernel](cudaStream_t stream) {
    memory_.restore_inputs(kernel.places(), stream);
  };
  return trial;
}

}  // namespace readpath::captured
