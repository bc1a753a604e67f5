#include "gpu_instrument.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include <readpath/cuda/device.hpp>
#include <readpath/model/errors.hpp>

#include "counters/metrics.hpp"
#include "device.hpp"
#include "nvtx_range.hpp"

namespace readpath {
namespace {

// Long enough for the host to queue the launch behind it, so its latency stays out of the time.
constexpr std::int64_t kGateNs = 50'000;
// Longer than the slice that the driver gives a process before another has its turn.
constexpr std::int64_t kWatchNs = 4'000'000;
constexpr std::int64_t kForeignPauseNs = 100'000;
constexpr double kLongestOwnDelayNs = 300e3;  // of submitting a launch, and hearing of its end
constexpr std::int64_t kWarmUpStepNs = 10'000'000;
constexpr double kLongestExtraWarmUpNs = 1e9;

}  // namespace

GpuInstrument::GpuInstrument(std::function<void(const std::string&)> on_counters_lost)
    : on_counters_lost_(std::move(on_counters_lost)), profiler_(attached_profiler()) {}

double GpuInstrument::clock_under_load(double ns) {
  double mhz = 0;
  for (std::int64_t spent = kWarmUpStepNs;; spent += kWarmUpStepNs) {
    enqueue_loaded_clock_probe(kWarmUpStepNs, reading_.data(), stream_.get());
    finish();
    const double previous = std::exchange(mhz, reading_.download()[0].mhz());
    const bool settled = std::abs(mhz - previous) < 0.002 * mhz;
    if (static_cast<double>(spent) >= ns + (settled ? 0 : kLongestExtraWarmUpNs)) return mhz;
  }
}

bool GpuInstrument::start_counters() {
  if (counters_ || counters_ended_) return !counters_ended_;
  try {
    if (profiler_) {
      throw UnavailableError(*profiler_ + " is attached to this process; run without it");
    }
    counters_ = open_counters(all_metrics(), uniform_load_metrics());
    attached_ = true;
    // Missing permission shows only when something is counted.
    read_counters({{all_metrics(), [] {}, [this] { probe_clock(1); }}});
  } catch (const UnavailableError& error) {
    lose_counters(error.what());
  }
  return counters_ != nullptr;
}

Sample GpuInstrument::time(const Trial& trial, const std::string& range) {
  prepare(trial);
  const auto asked = std::chrono::steady_clock::now();
  enqueue_clock_probe(kGateNs, reading_.data(), stream_.get());
  if (trial.operations > 1 || profiler_) finish();  // the host's pace is to be seen
  {
    const NvtxRange marked(range);
    READPATH_CUDA(cudaEventRecord(start_.get(), stream_.get()));
    trial.launch.enqueue(stream_.get());
    READPATH_CUDA(cudaGetLastError());
    READPATH_CUDA(cudaEventRecord(stop_.get(), stream_.get()));
    finish();
  }
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - asked;
  float milliseconds = 0;
  READPATH_CUDA(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
  const double ns = 1e6 * milliseconds;
  return {ns / trial.operations, reading_.download()[0].mhz(),
          taken.count() - ns - kGateNs > kLongestOwnDelayNs || ns > kWatchNs};
}

bool GpuInstrument::sees_other_work() {
  return !profiler_ && probe_clock(kWatchNs).longest_pause_ns > kForeignPauseNs;
}

std::vector<Figures> GpuInstrument::count(const std::vector<const Trial*>& trials) {
  if (!start_counters()) return {};
  std::vector<CounterRequest> requests;
  for (const Trial* trial : trials) {
    const auto ready = [this, trial] {
      prepare(*trial);
      finish();
    };
    const auto launch = [this, trial] {
      trial->launch.enqueue(stream_.get());
      finish();
    };
    requests.push_back({metrics_for(trial->counting.value_or(Counting{}).path), ready, launch});
  }
  try {
    return read_counters(requests);
  } catch (const UnavailableError& error) {
    lose_counters(error.what());
    return {};
  } catch (...) {
    lose_counters("a group of cases failed while it was being counted; run without that group");
    throw;
  }
}

void GpuInstrument::end_counters() {
  counters_ = nullptr;
  counters_ended_ = true;
  try {
    if (std::exchange(attached_, false)) detach_counters();
  } catch (const std::runtime_error& error) {
    on_counters_lost_(std::string(error.what()) + "; time suite update with --counters off");
  }
}

bool GpuInstrument::is_usable() {
  cudaGetLastError();
  return cudaDeviceSynchronize() == cudaSuccess;
}

void GpuInstrument::prepare(const Trial& trial) {
  if (trial.before_launch) trial.before_launch(stream_.get());
  if (!trial.cold) return;
  if (!flush_) {
    flush_.emplace(std::size_t{3} * device_attribute(cudaDevAttrL2CacheSize) / sizeof(uint4));
    READPATH_CUDA(cudaMemsetAsync(flush_->data(), 0, flush_->bytes(), stream_.get()));
  }
  enqueue_cache_flush(flush_->data(), flush_->size(), stream_.get());
}

ClockReading GpuInstrument::probe_clock(std::int64_t ns) {
  enqueue_clock_probe(ns, reading_.data(), stream_.get());
  finish();
  return reading_.download()[0];
}

std::vector<Figures> GpuInstrument::read_counters(const std::vector<CounterRequest>& requests) {
  std::vector<Figures> counters = counters_(requests);
  if (std::ranges::any_of(counters, &Figures::empty)) {
    throw UnavailableError("CUPTI returned no values; check that ncu can profile this GPU");
  }
  return counters;
}

void GpuInstrument::lose_counters(const std::string& cause) {
  counters_ = nullptr;
  counters_ended_ = true;
  on_counters_lost_(cause);
}

void GpuInstrument::finish() { READPATH_CUDA(cudaStreamSynchronize(stream_.get())); }

}  // namespace readpath
