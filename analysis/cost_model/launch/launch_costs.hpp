// What a table costs a whole launch: its reads, what too few warps cannot hide, and staging.
#pragma once

#include <map>
#include <optional>

#include <readpath/analysis/advice.hpp>

#include "latencies.hpp"
#include "occupancy.hpp"

namespace readpath {

/// The two kernels between which a user's lies.
enum class Work { only_reads, other };

/// Times a kernel that stands in for the user's, with their table, indices and launch.
/// docs/cost-model.md gives the rules.
class LaunchModel {
 public:
  /// `profile` must outlive the model, and `question` has its threads filled in.
  LaunchModel(const Profile& profile, Question question, const Run& run, L2Costs l2);

  bool knows_latencies() const { return !latencies_.empty(); }

  /// Of the launch without reads or staging, which cost() leaves out.
  double bare_ns() const;

  /// Leaves the upload 0.
  LaunchCost cost(const Candidate& candidate, std::int64_t reads_per_thread, Work work) const;

  /// The reads per thread from which `staged` stays ahead of all `rivals`.
  std::optional<std::int64_t> payback(const Candidate& staged,
                                      const std::vector<Candidate>& rivals) const;

 private:
  // In cycles. What a step takes of the SM's pipes adds up over warps; what they wait does not.
  struct Step {
    double busy = 0;
    double waiting = 0;
    double fetching = 0;  // from L2, beside all else
  };

  Step one_read(const Candidate& candidate, Work work) const;
  Step staging(Path path) const;
  double launch_cycles(Path path, Step staging, Step reads) const;
  double with_first_misses(double cycles, double reads_per_thread) const;

  const Profile& profile_;
  Question question_;
  Gpu gpu_;
  L2Costs l2_;
  double pass_;
  std::map<Path, double> latencies_;
  double blocks_;  // of the busiest SM
  double warps_;   // of a block
};

}  // namespace readpath
