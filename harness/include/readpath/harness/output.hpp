// Checking a kernel's output against a CPU reference.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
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

namespace detail {

/// Compares `count` values, the first of which is number `first` of the output.
template <class T>
std::optional<std::string> mismatch_among(const T* actual, std::size_t first, std::size_t count,
                                          const std::vector<T>& expected, Tolerance tolerance) {
  for (std::size_t i = 0; i < count;) {
    const std::size_t start = (first + i) % expected.size();
    const std::size_t end = i + std::min(count - i, expected.size() - start);
    const T* wanted = expected.data() + start;
    // Equal bits agree, unless they are a NaN, which the first period has then shown.
    if (first + i >= expected.size() && std::memcmp(actual + i, wanted, (end - i) * sizeof(T)) == 0)
      i = end;
    for (; i < end; ++i, ++wanted) {
      if (agrees(actual[i], *wanted, tolerance)) continue;
      std::ostringstream text;
      text.precision(9);
      text << "output " << first + i << " is " << +actual[i] << ", but the CPU reference has "
           << +*wanted;
      return text.str();
    }
  }
  return std::nullopt;
}

inline std::optional<std::string> mismatch_in_size(std::size_t actual, std::size_t expected) {
  if (expected != 0 && actual >= expected) return std::nullopt;
  return "the output has " + std::to_string(actual) + " values and the reference " +
         std::to_string(expected);
}

}  // namespace detail

/// `expected` repeats if it is the shorter, as when all blocks do the same work.
template <class T>
std::optional<std::string> first_mismatch(const std::vector<T>& actual,
                                          const std::vector<T>& expected,
                                          Tolerance tolerance = {}) {
  if (auto size = detail::mismatch_in_size(actual.size(), expected.size())) return size;
  return detail::mismatch_among(actual.data(), 0, actual.size(), expected, tolerance);
}

/// Fetches the output a piece at a time: fresh host memory for all of it costs more than the copy.
template <class T>
std::optional<std::string> first_mismatch_on_device(const DeviceBuffer<T>& output,
                                                    const std::vector<T>& expected,
                                                    Tolerance tolerance = {}) {
  constexpr std::size_t kPieceBytes = 2 << 20;
  auto mismatch = detail::mismatch_in_size(output.size(), expected.size());
  std::vector<T> piece(std::min(output.size(), kPieceBytes / sizeof(T)));
  for (std::size_t first = 0; first < output.size() && !mismatch; first += piece.size()) {
    const std::size_t count = std::min(piece.size(), output.size() - first);
    READPATH_CUDA(
        cudaMemcpy(piece.data(), output.data() + first, count * sizeof(T), cudaMemcpyDeviceToHost));
    mismatch = detail::mismatch_among(piece.data(), first, count, expected, tolerance);
  }
  return mismatch;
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
          [=] { return first_mismatch_on_device(*output, *expected, tolerance); }};
}

}  // namespace readpath
