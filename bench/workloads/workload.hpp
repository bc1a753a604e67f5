// What the workload suites have in common.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <readpath/harness/kernel_info.hpp>
#include <readpath/harness/output.hpp>
#include <readpath/harness/trial.hpp>

namespace readpath {

/// Inputs repeat after this many, which keeps references quick. It is a prime, so an item that is
/// taken from the wrong warp or block still shows.
inline constexpr std::size_t kInputPeriod = 1021;

/// Appends `period` over and over, `count` values in all.
template <class T>
void append_tiled(std::vector<T>& values, const std::vector<T>& period, std::size_t count) {
  for (; count > period.size(); count -= period.size()) {
    values.insert(values.end(), period.begin(), period.end());
  }
  values.insert(values.end(), period.begin(), period.begin() + static_cast<std::ptrdiff_t>(count));
}

template <class T>
std::shared_ptr<DeviceBuffer<T>> upload_tiled(const std::vector<T>& period, std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  append_tiled(values, period, count);
  return std::make_shared<DeviceBuffer<T>>(values);
}

/// One thread an item; `items` is a multiple of the block's size.
inline LaunchShape thread_per_item(std::size_t items, std::size_t shared_bytes = 0) {
  constexpr unsigned kBlock = 256;
  return {static_cast<unsigned>(items / kBlock), kBlock, shared_bytes};
}

/// One after the other. The resources on record are those of the last.
inline Launch in_sequence(std::vector<Launch> launches) {
  const auto kernel = launches.back().kernel;
  return {[all = std::move(launches)](cudaStream_t stream) {
            for (const Launch& launch : all) launch.enqueue(stream);
          },
          kernel};
}

/// For a case that is judged by its time alone.
inline Trial without_default_counters(Trial trial) {
  if (trial.counting) trial.counting->by_default = false;
  return trial;
}

}  // namespace readpath
