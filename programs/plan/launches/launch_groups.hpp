// Which of a kernel's launches each captured one stands for.
#pragma once

#include "programs/capture/format/messages.hpp"

namespace readpath::programs {

struct Snapshot {
  capture::Launch launch;
  std::uint64_t signature = 0;
  capture::MemoryImage memory;
};

/// Sets each launch's count and time, and returns the tallies that none stands for. A launch stands
/// for those with its shape and arguments, unless they take far longer or shorter, and for others
/// of its family of shapes that take about as long.
std::vector<capture::Tally> attribute(std::vector<Snapshot>& snapshots,
                                      const std::vector<capture::Tally>& tallies);

/// Of attributed snapshots, the few that are worth replaying, the weightiest first. Those of one
/// shape and nearly one time are joined.
std::vector<Snapshot> weightiest(std::vector<Snapshot> snapshots, double kernel_ns);

}  // namespace readpath::programs
