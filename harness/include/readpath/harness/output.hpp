// Checking a kernel's output against a CPU reference.
#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include <readpath/cuda/buffer.hpp>
#include <readpath/harness/trial.hpp>

namespace readpath {

/// A value passes within absolute + relative * |expected|. Integers must be equal, and NaN fails.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

template <class T>
bool agrees(T actual, T expected, Tolerance tolerance) {
  if constexpr (std::is_floating_point_v<T>) {
    const double allowed = tolerance.absolute + tolerance.relative * std::abs(expected);
    return actual == expected || std::abs(double{actual} - expected) <= allowed;
  } else {
    return actual == expected;
  }
}

/// `expected` repeats if it is the shorter, as when all blocks do the same work.
template <class T>
std::optional<std::string> first_mismatch(const std::vector<T>& actual,
                                          const std::vector<T>& expected,
                                          Tolerance tolerance = {}) {
  if (expected.empty() || actual.size() < expected.size()) {
    return "the output has " + std::to_string(actual.size()) + " values and the reference " +
           std::to_string(expected.size());
  }
  for (std::size_t i = 0, j = 0; i < actual.size(); ++i, j = j + 1 == expected.size() ? 0 : j + 1) {
    if (agrees(actual[i], expected[j], tolerance)) continue;
    std::ostringstream text;
    text.precision(9);
    text << "output " << i << " is " << +actual[i] << ", but the CPU reference has "
         << +expected[j];
    return text.str();
  }
  return std::nullopt;
}

/// Sets every bit, which makes a NaN of any floating-point value.
template <class T>
void poison(const DeviceBuffer<T>& output) {
  READPATH_CUDA(cudaMemset(output.data(), 0xff, output.bytes()));
}

template <class T>
Check check_against(std::shared_ptr<DeviceBuffer<T>> output,
                    std::shared_ptr<const std::vector<T>> expected, Tolerance tolerance = {}) {
  return {[output] { poison(*output); },
          [=] { return first_mismatch(output->download(), *expected, tolerance); }};
}

}  // namespace readpath
