// Suite read: SM cycles per warp-wide read, with 32 warps on every SM.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <readpath/cuda/buffer.hpp>
#include <readpath/harness/kernel_info.hpp>
#include <readpath/harness/suite.hpp>
#include <readpath/loops/read_job.hpp>
#include <readpath/model/indices.hpp>

#include "common/table_kernel.hpp"

namespace readpath {

/// What the paths of one run-time group share.
struct ReadData {
  /// `access` is of one of kAllElements, and `loads` of its reads count as one.
  ReadData(const Access& access, const Gpu& gpu, double loads = 1);

  /// Every thread's checksum after one round, without what it streams.
  std::vector<std::uint64_t> reference() const;

  Access access;
  Gpu gpu;
  double loads;
  Indices indices;
  Trace sample;
  std::vector<std::uint8_t> table;
  std::vector<std::uint64_t> expected;
  IndexPlan plan;  // as the kernel gets it
  std::optional<DeviceBuffer<IndexBatch>> listed;
  std::optional<DeviceBuffer<std::uint64_t>> stream;
};

struct ReadKernels {
  TableKernel<ReadJob> loop;
  TableKernel<ReadJob> control;
};

/// Compiled once for each element, in a unit with a constant buffer of its own.
template <std::size_t ElementBytes>
ReadKernels place_read_table(Path path, const ReadData& data);

Trial read_trial(const CaseId& id, const std::shared_ptr<const ReadData>& data);

/// Calls `function` with std::integral_constant<std::size_t, element.bytes>.
template <class Function>
auto with_width(Element element, Function function) {
  switch (element.bytes) {
    case 1:
      return function(std::integral_constant<std::size_t, 1>{});
    case 2:
      return function(std::integral_constant<std::size_t, 2>{});
    case 4:
      return function(std::integral_constant<std::size_t, 4>{});
    case 8:
      return function(std::integral_constant<std::size_t, 8>{});
    default:
      return function(std::integral_constant<std::size_t, 16>{});
  }
}

/// Throws CapacityError unless `path` holds the table on this device.
void require_capacity(Path path, const Access& access);

/// Every pattern on every table that the axes span.
std::vector<Access> pattern_sweep(const Sweep& sweep);

inline constexpr std::array<int, 4> kFixedCoefficients = {12, 64, 256, 1000};

/// The GPU reads `on_device`, and the reference `coefficients`: only a test makes them differ.
TrialFactory open_fixed(const std::vector<float>& coefficients, const std::vector<float>& on_device,
                        int block, const Gpu& gpu);

inline LaunchShape shape_for(int block, const Gpu& gpu) {
  return {dim3(gpu.sms * (threads_per_sm(block) / block)), dim3(block)};
}

Suite read_suite();

}  // namespace readpath
