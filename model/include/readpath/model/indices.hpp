// The indices that the read loop uses for an Access, as the host sees them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <readpath/loops/index_plan.hpp>
#include <readpath/model/access.hpp>

namespace readpath {

class Indices {
 public:
  /// For a grid of `sms` SMs with threads_per_sm(access.block) threads each. The pattern must be
  /// a run-time one. Throws InputError if the access is impossible.
  Indices(const Access& access, int sms, std::uint32_t seed = 1);

  /// Its `listed` pointer is null: a kernel needs a copy of listed() on the device.
  const IndexPlan& plan() const { return plan_; }
  const std::vector<IndexBatch>& listed() const { return listed_; }

  IndexBatch batch(std::uint32_t thread, std::uint32_t batch) const;

  /// Lane l reads what lane l % distinct_lanes() does.
  std::uint32_t distinct_lanes() const;

  /// The warp-wide reads of one round, not counting warps that repeat others.
  std::size_t warp_reads() const;

  /// At most `limit` of those reads, evenly spread.
  Trace sample(std::size_t limit = 8192) const;

 private:
  Pattern pattern_;
  IndexPlan plan_;
  std::vector<IndexBatch> listed_;
};

/// As many whole blocks as make up 32 warps.
constexpr int threads_per_sm(int block) { return kDefaultBlock / block * block; }

}  // namespace readpath
