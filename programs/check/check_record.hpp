// What `readpath check` concluded. programs/output/checked has all the words.
#pragma once

#include <optional>

#include "programs/capture/format/kinds.hpp"
#include "witness.hpp"

namespace readpath::programs {

/// The copy that shows something.
struct CopyPlace {
  std::uint64_t number = 0, bytes = 0;
  std::string kernel;  // the last before it
  bool after_kernel = false;
  bool managed = false;
  std::uint64_t among = 0;  // if not 0, it is one of so many of this size, from this one on
};

struct CheckFinding {
  READPATH_KINDS(
      // The program fails.
      failed_call, exit_status,
      // Its output differs.
      other_bytes,  // in the same way each time, or from two runs that agreed
      erratic,      // also from itself, where the original did not
      missing_copy, extra_copy,
      // It is slower.
      slower,
      // Nothing is proven.
      varies,       // it differs from itself, and the original may have too
      unconfirmed,  // it differs, and could not be run again
      out_of_sight, fewer_launches, stopped_early, partly_seen, faulty, nothing_seen);
  Kind kind = nothing_seen;
  std::optional<CopyPlace> copy;
  std::string kernel;  // where no copy shows it

  bool is_failure() const { return kind <= exit_status; }
  bool is_difference() const { return !is_failure() && kind < slower; }
  bool is_doubt() const { return kind > slower; }
};
READPATH_KIND_JSON(CheckFinding)

struct OutputCounts {
  std::uint64_t copies = 0;      // that the program made
  std::uint64_t same = 0;        // as in the baseline
  std::uint64_t influenced = 0;  // of those, the ones that followed a kernel,
  std::uint64_t managed = 0;     // and the managed allocations
  std::uint64_t varying = 0;     // the original differs from itself in these
  std::uint64_t beyond = 0;      // a stopped run did not get to these
};

struct KernelChange {
  std::string name;
  std::uint64_t launches_before = 0, launches_after = 0;
  double before_ns = 0, after_ns = 0;
};

struct TimeChange {
  double before_ns = 0;
  double after_ns = 0;  // with `feeds_ns`
  double feeds_ns = 0;  // of the copies that were added, within the GPU or to it
  double allowance_ns = 0;
  std::optional<double> promised_ns;
  bool scaled = false;  // the runs differ in length, so `before_ns` is for the new one's launches

  bool is_slower() const { return after_ns > before_ns + allowance_ns; }
};

struct CheckVerdict {
  READPATH_KINDS(recorded, same, fails, differs, slower, unproven);
};
READPATH_KIND_JSON(CheckVerdict)

struct CheckRecord {
  bool has_baseline = true;  // else one was recorded
  std::string program;
  std::string gpu, gpu_before;
  int program_exit = 0;
  bool stopped = false;
  std::size_t runs = 0, runs_before = 0;
  std::vector<CheckFinding> findings;  // the gravest first
  OutputCounts output;
  Unseen unseen;
  FailedCalls failed;
  std::optional<TimeChange> time;     // none on another GPU, or if a run has no times
  bool moved_managed = false;         // nor if the baseline did that
  std::vector<KernelChange> kernels;  // the longest first
  std::vector<std::string> faults;    // of the library
  bool wants_another_run = false;     // which may settle a finding

  CheckVerdict::Kind verdict() const {
    if (findings.empty()) return has_baseline ? CheckVerdict::same : CheckVerdict::recorded;
    const CheckFinding& gravest = findings.front();
    if (gravest.is_failure()) return CheckVerdict::fails;
    if (gravest.is_difference()) return CheckVerdict::differs;
    return gravest.is_doubt() ? CheckVerdict::unproven : CheckVerdict::slower;
  }

  bool saw_all() const {
    return output.same == output.copies && output.beyond + unseen.total() == 0;
  }
};

}  // namespace readpath::programs
