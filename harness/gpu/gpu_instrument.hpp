#pragma once

#include <functional>
#include <optional>
#include <string>

#include <readpath/cuda/buffer.hpp>
#include <readpath/harness/handles.hpp>

#include "counters/counters.hpp"
#include "probes.hpp"
#include "run/instrument.hpp"

namespace readpath {

/// Measures on the current device.
class GpuInstrument : public Instrument {
 public:
  /// `on_counters_lost` hears once why there are no counters, or no more of them.
  explicit GpuInstrument(std::function<void(const std::string&)> on_counters_lost);

  /// Returns whether counters can be read, having tried it. They also start on first use.
  bool start_counters();

  Sample time(const Trial& trial, const std::string& range) override;
  double clock_under_load(double ns) override;
  bool sees_other_work() override;
  std::vector<Figures> count(const std::vector<const Trial*>& trials) override;
  bool slows_host() const override { return attached_; }
  void end_counters() override;
  bool is_usable() override;
  bool is_profiled() const override { return profiler_.has_value(); }

 private:
  void prepare(const Trial& trial);
  ClockReading probe_clock(std::int64_t ns);
  std::vector<Figures> read_counters(const std::vector<CounterRequest>& requests);
  void lose_counters(const std::string& cause);
  void finish();

  std::function<void(const std::string&)> on_counters_lost_;
  std::optional<std::string> profiler_;
  OwnedStream stream_ = make_stream();
  OwnedEvent start_ = make_event();
  OwnedEvent stop_ = make_event();
  DeviceBuffer<ClockReading> reading_{1};
  std::optional<DeviceBuffer<uint4>> flush_;
  CounterReader counters_;  // while started
  bool counters_ended_ = false;
  bool attached_ = false;
};

}  // namespace readpath
