// What was seen of a program's runs: digests of its output, and its kernels' times. A result file
// keeps this, so it holds no data, no arguments and no paths.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace readpath::programs {

/// A copy to the host, or a managed allocation at its end.
struct WitnessedCopy {
  std::uint64_t number = 0;  // from 1, a process after another
  std::uint64_t bytes = 0;
  std::uint64_t digest = 0;
  bool after_kernel = false;
  int kernel = -1;  // the last before it, among the run's; none for a graph
  bool managed = false;
};

/// All copies of one size, and of the few others that capture::Sheet::pile_of puts with it.
struct CopyPile {
  std::uint64_t key = 0;
  std::uint64_t count = 0;
  std::uint64_t sum = 0, ordered_sum = 0;  // of their digests
  std::vector<WitnessedCopy> listed;       // the first of them, and at least one
};

/// Output that no digest covers.
struct Unseen {
  std::uint64_t in_graphs = 0, unfinished = 0;  // copies
  std::uint64_t managed = 0, mapped = 0;        // allocations

  std::uint64_t total() const { return in_graphs + unfinished + managed + mapped; }
};

struct KernelTime {
  std::string name;  // as in the source, which another build of it shares
  std::uint64_t launches = 0;
  double ns = 0;
  std::uint64_t paused = 0;  // launches that `try` held up for a snapshot
};

/// Copies within the GPU, and small ones to it: what feeding a table costs.
struct Feeds {
  std::uint64_t count = 0, bytes = 0;
  double ns = 0;
};

/// Launches, copies and waits that the driver refused.
struct FailedCalls {
  std::uint64_t count = 0;
  std::string call, error, kernel;  // of the first, and the kernel launched last by then
};

/// One run.
struct Observation {
  std::string gpu;
  int exit = 0;              // 128 + N after signal N
  bool stopped = false;      // on request, which is no failure
  bool faulty = false;       // the library did not work in some process
  bool lacks_times = false;  // a process ended abruptly, before it had told the last of them
  bool ordered = true;       // one thread made all copies, on one stream
  bool several_streams = false;
  bool moved_managed = false;   // a snapshot drew managed memory to the GPU, sparing kernels that
  std::vector<CopyPile> piles;  // by key
  Unseen unseen;
  std::vector<KernelTime> kernels;
  Feeds feeds;
  FailedCalls failed;

  bool has_failed() const { return exit != 0 && !stopped; }

  std::uint64_t copies() const {
    std::uint64_t sum = 0;
    for (const CopyPile& pile : piles) sum += pile.count;
    return sum;
  }

  double kernel_ns() const {
    double sum = 0;
    for (const KernelTime& kernel : kernels) sum += kernel.ns;
    return sum;
  }

  std::string kernel_before(const WitnessedCopy& copy) const {
    return copy.kernel < 0 ? "" : kernels.at(copy.kernel).name;
  }
};

struct Witness {
  std::string program;            // its base name
  std::vector<Observation> runs;  // one, or two of the same build
};

}  // namespace readpath::programs
