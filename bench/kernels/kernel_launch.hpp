// The launches of suite kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <readpath/harness/output.hpp>
#include <readpath/harness/suite.hpp>

namespace readpath::real {

struct Shape {
  int entries;  // of the table
  int blocks;
  int block;  // threads
  int work;   // for each thread, in the kernel's own unit

  std::size_t threads() const { return static_cast<std::size_t>(blocks) * block; }
  std::size_t items() const { return threads() * work; }
};

/// What a kernel's author knows without measuring, besides the Shape.
struct Facts {
  std::string element;  // as --element takes it; empty for a struct
  std::string pattern;
  int reads_per_thread = 0;
  double loaded_bits = 0;  // of streamed input, for each read of the table
  bool dependent = false;
  std::size_t own_shared_bytes = 0;
  std::size_t struct_bytes = 0;
  double skew = 0;
  std::function<std::vector<std::uint32_t>()> trace;
  int indices_per_thread = 1;  // of the trace
};

using Bytes = std::vector<unsigned char>;

template <class T>
Bytes raw_copy(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const unsigned char*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

/// What a launch must write: 4-byte words, of which `period` repeats.
struct Expected {
  Bytes period;
  std::size_t bytes = 0;
  std::optional<Tolerance> tolerance;  // for floats; without it, every bit must agree
};

/// A launch whose inputs are on the device.
struct Workload {
  Bytes table;
  Expected expected;
  std::function<Trial(const CaseId&, const Bytes& table, void* output)> bind;
};

struct KernelLaunch {
  std::string kernel;
  Shape shape;
  Facts facts;
  std::function<Workload()> open;
};

using KernelLaunches = std::vector<KernelLaunch>;

/// The fitted set is two translation units, which compile side by side.
void add_fitted_by_lane(KernelLaunches& launches);
void add_fitted_by_warp(KernelLaunches& launches);

KernelLaunches fitted_launches();
KernelLaunches held_out_launches();

TrialFactory trials_of(Workload workload);

}  // namespace readpath::real
