#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include <readpath/capacity_error.hpp>
#include <readpath/cuda/device.hpp>
#include <readpath/harness/handles.hpp>

#include "loaded_kernel.hpp"
#include "programs/capture/driver.hpp"
#include "programs/capture/format/folder.hpp"
#include "programs/ptx/survey/needs.hpp"
#include "scouting.hpp"

namespace readpath::programs {
namespace {

constexpr int kRepeats = 3;
constexpr int kRepeatsOfSums = 8;  // whose spread becomes a tolerance
constexpr double kSecondsToPrepare = 300;
constexpr double kLeastSecondsToRun = 5;
constexpr double kMostSlowdown = 100;  // of a form that has not hung
constexpr double kMostSurveySlowdown = 2000;

template <class Work>
auto naming_lack_of_memory(Work work) try {
  return work();
} catch (const CudaError& error) {
  if (error.code() == cudaErrorMemoryAllocation) throw ReplayFault("the GPU", "", true);
  throw;
} catch (const capture::DriverError& error) {
  if (error.code() == CUDA_ERROR_OUT_OF_MEMORY) throw ReplayFault("the GPU", "", true);
  throw;
}

void widen(Differences& most, const Differences& more) {
  most.resize(more.size());
  for (std::size_t i = 0; i < more.size(); ++i) {
    most[i] = {std::max(most[i].bytes, more[i].bytes), std::max(most[i].sums, more[i].sums),
               std::max(most[i].largest, more[i].largest), more[i].has_sums};
  }
}

std::uint64_t bytes_in(const Differences& differences) {
  std::uint64_t bytes = 0;
  for (const Difference& difference : differences) bytes += difference.bytes;
  return bytes;
}

/// One for each process, made before CUDA starts.
class GpuReplayer : public Replayer {
 public:
  GpuReplayer(Subject subject, int device, const std::filesystem::path& scratch,
              BeginStep begin_step)
      : subject_(std::move(subject)),
        device_(device),
        touched_file_(scratch / "touched"),
        begin_step_(std::move(begin_step)),
        memory_(subject_, device),
        original_(subject_, memory_, {kernel_alone(subject_.module, subject_.kernel)}) {
    // The captured launch may be the longest of those that it stands for.
    const capture::Launch& launch = subject_.launch;
    const double mean_ns = launch.mean_ns();
    const double longest_ns = std::min(launch.time_ns, kMostSlowdown * mean_ns);
    begin_step_("", mean_ns > 0 ? kLeastSecondsToRun + 3e-9 * longest_ns : 60);
    launch_first();
    begin_step_("", kSecondsToPrepare);
    memory_.keep_as_reference(original_.places());
    memory_.load_touched(touched_file_);
  }

  Survey survey() override {
    return naming_lack_of_memory([this] {
      Survey found{survey_reads()};
      memory_.save_touched(touched_file_);
      for (const ptx::ProbeReads& seen : found.reads) {
        const ptx::Table& table = subject_.kernel.tables[seen.probe.table];
        if (table.space == ptx::Space::global && memory_.is_written(table.name)) {
          found.written.insert(seen.probe.table);
        }
        if (table.space != ptx::Space::pointer || seen.reads == 0) continue;
        const auto [low, high] = seen.offsets;
        if (is_repointed(table) ||
            memory_.is_written(subject_.pointer_of(table) + low,
                               high + table.loads[seen.probe.load].width - low)) {
          found.written.insert(seen.probe.table);
        }
      }
      return found;
    });
  }

  Baseline baseline() override {
    if (!baseline_) baseline_ = naming_lack_of_memory([this] { return settle(); });
    return *baseline_;
  }

  std::vector<Checked> check(const std::vector<Form>& forms) override {
    baseline();
    std::vector<Checked> all = compile(forms);
    for (std::size_t i = 0; i < forms.size(); ++i) {
      Checked& checked = all[i];
      if (!checked.refusal.empty()) continue;
      const LoadedKernel& kernel = loaded(forms[i]);
      begin_step_(forms[i].name, seconds_for(kMostSlowdown));
      try {  // any other fault may have taken the context with it, and so ends this process
        launch_afresh(kernel);
        checked.differences = memory_.against_reference(kernel.places());
        checked.ns = launch_afresh(kernel);
        const Differences again = memory_.against_reference(kernel.places());
        checked.varies = bytes_in(again) != bytes_in(checked.differences);
        widen(checked.differences, again);
        checked.most_threads = kernel.most_threads();
      } catch (const CapacityError& error) {
        checked = {error.what(), true};
      }
    }
    return all;
  }

  Run time(const std::vector<Form>& forms, const Timing& timing) override {
    baseline();
    compile(forms);
    std::map<std::string, const Form*> by_name;
    Group group;
    for (const Form& form : forms) {
      by_name[group.cases.emplace_back(parse_case_name(form.name)).name()] = &form;
    }
    group.open = [&](const Gpu& /*gpu*/) {
      return [&](const CaseId& id) { return trial_of(*by_name.at(id.name()), timing.cold); };
    };
    Run run = measure({group}, timing.options);
    if (run.context.complete) return run;
    const auto failed = std::ranges::find(run.cases, Status::failed, &CaseResult::status);
    throw ReplayFault(failed != run.cases.end() ? failed->reason : "its timing was cut short");
  }

 private:
  double seconds_for(double slowdown) const {
    return kLeastSecondsToRun + 1e-9 * slowdown * original_ns_;
  }

  bool is_repointed(const ptx::Table& table) const {
    const std::optional<ptx::Holder>& holder = table.holder;
    if (!holder || holder->space == ptx::Space::constant) return false;
    if (holder->space == ptx::Space::global) return memory_.is_written(holder->name);
    const std::uint64_t start = subject_.launch.pointer_at(table.argument, table.offset);
    return memory_.is_written(start + holder->offset, sizeof start);
  }

  double launch_afresh(const LoadedKernel& kernel) const {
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

  void launch_first() try {
    original_ns_ = launch_afresh(original_);
  } catch (const std::runtime_error&) {
    if (cudaDeviceSynchronize() != cudaErrorIllegalAddress) throw;
    throw ReplayFault(
        "it reaches memory that cannot be captured, such as the heap that kernels get from malloc "
        "or new");
  }

  std::vector<ptx::ProbeReads> survey_reads() {
    const std::vector<ptx::Probe> probes = probes_of(subject_.module, subject_.kernel);
    const DeviceBuffer<ptx::Tally> tallies{
        std::vector<ptx::Tally>(std::max<std::size_t>(probes.size(), 1) * ptx::kTalliesPerProbe)};
    const DeviceBuffer<ptx::SampledRead> samples(ptx::sample_room(probes.size()));
    const DeviceBuffer<std::uint32_t> count{std::vector<std::uint32_t>(1)};
    ptx::SurveyBuffers buffers{address_of(tallies.data()), address_of(samples.data()),
                               address_of(count.data()), memory_.touched(), memory_.pieces()};
    for (const ptx::Probe& probe : probes) {
      const ptx::Table& table = subject_.kernel.tables[probe.table];
      if (table.space == ptx::Space::pointer) {
        buffers.pointers[probe.table] = subject_.pointer_of(table);
      }
    }
    const LoadedKernel surveyor(
        subject_, memory_, {instrument(subject_.module, subject_.kernel, probes, buffers)}, true);
    begin_step_(kSurveyStep, 60 + seconds_for(kMostSurveySlowdown));
    launch_afresh(surveyor);

    std::vector<ptx::SampledRead> taken(std::min<std::size_t>(count.download()[0], samples.size()));
    READPATH_CUDA(cudaMemcpy(taken.data(), samples.data(), taken.size() * sizeof(ptx::SampledRead),
                             cudaMemcpyDeviceToHost));
    return gather(probes, tallies.download(), taken);
  }

  Differences rerun_original() {
    original_ns_ = launch_afresh(original_);  // the first launch also loaded it
    return memory_.against_reference(original_.places());
  }

  Baseline settle() {
    begin_step_("", 60 + seconds_for(kMostSlowdown));
    Baseline found{.shared_limit = static_cast<std::int64_t>(device_limits().shared_bytes)};
    Differences& spread = found.spread;
    for (int i = 0;
         i < (std::ranges::any_of(spread, &Difference::has_sums) ? kRepeatsOfSums : kRepeats);
         ++i) {
      widen(spread, rerun_original());
    }
    found.ns = original_ns_;
    const std::vector<capture::Block>& blocks = subject_.memory.blocks;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      if (spread[i].bytes != 0 || spread[i].has_sums) continue;
      found.differs_from_program |= memory_.differs_from_program(blocks[i]);
    }
    // A launch in a loop often writes the very bytes that the one before it left.
    bool reads_unseen = bytes_in(spread) != 0;
    if (!reads_unseen) {
      memory_.spoil();
      reads_unseen = bytes_in(rerun_original()) != 0;  // through a texture, say
      if (reads_unseen) memory_.load();
    }
    memory_.find_inputs(reads_unseen);
    found.changes_nothing = memory_.changes().none();
    return found;
  }

  const LoadedKernel& loaded(const Form& form) const {
    return form.code == Form::as_written ? original_ : *loaded_.at(form.name);
  }

  // Loads those that are new, and returns the refusals.
  std::vector<Checked> compile(const std::vector<Form>& forms) {
    begin_step_("", kSecondsToPrepare);
    for (const Form& form : forms) loaded_.try_emplace(form.name);
    std::vector<Checked> refusals(forms.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      READPATH_CUDA(cudaSetDevice(device_));
      for (std::size_t i = next++; i < forms.size(); i = next++) {
        try {
          load(forms[i]);
        } catch (const CapacityError& error) {
          refusals[i] = {error.what(), true};
        } catch (const std::runtime_error& error) {
          refusals[i] = {error.what()};
        }
      }
    };
    std::vector<std::future<void>> threads(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
    for (std::future<void>& thread : threads) thread = std::async(std::launch::async, work);
    for (std::future<void>& thread : threads) thread.get();
    return refusals;
  }

  void load(const Form& form) {
    std::unique_ptr<LoadedKernel>& kernel = loaded_.at(form.name);
    if (kernel || form.code == Form::as_written) return;
    const auto image = capture::image_file(subject_.folder, subject_.captured.image);
    kernel = std::make_unique<LoadedKernel>(
        subject_, memory_,
        form.code == Form::rewritten ? form.rewrite : ptx::Rewritten{capture::read_file(image)});
  }

  Trial trial_of(const Form& form, bool cold) const {
    const LoadedKernel& kernel = loaded(form);
    Trial trial{{[&kernel](cudaStream_t stream) { kernel.launch(stream); }, kernel.info()}};
    trial.check = {[] {}, [] { return std::optional<std::string>(); }};  // `check` has done that
    trial.before_launch = [this, &form, &kernel](cudaStream_t stream) {
      // Counters are set up, and their launches replayed, within this time too.
      begin_step_(form.name, 30 + seconds_for(kMostSlowdown));
      memory_.restore_inputs(kernel.places(), stream);
    };
    trial.cold = cold;
    trial.counting = Counting{form.counted};
    return trial;
  }

  const Subject subject_;
  int device_;
  std::filesystem::path touched_file_;
  BeginStep begin_step_;
  Memory memory_;
  const LoadedKernel original_;
  double original_ns_ = 0;
  std::optional<Baseline> baseline_;
  std::map<std::string, std::unique_ptr<LoadedKernel>> loaded_;
};

}  // namespace

Bench gpu_bench(int device) {
  return {[device] {
            return measure({}, {.device = device, .counters = CounterMode::off, .warm_up_ns = 0});
          },
          [device](const Subject& subject, const std::filesystem::path& scratch,
                   const BeginStep& begin_step) {
            begin_step("", kSecondsToPrepare);
            return naming_lack_of_memory([&]() -> std::unique_ptr<Replayer> {
              return std::make_unique<GpuReplayer>(subject, device, scratch, begin_step);
            });
          },
          [device](const Subject& subject, const std::vector<capture::Range>& untaken,
                   const BeginStep& begin_step) {
            return scout_on_gpu(subject, untaken, device, begin_step);
          }};
}

}  // namespace readpath::programs
