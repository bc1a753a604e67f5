// What a table's reads ask of each path, whatever the GPU charges for it.
#pragma once

#include <readpath/analysis/cost_model.hpp>

#include "footprint.hpp"

namespace readpath {

inline constexpr LineShape kL1Lines = {128, 32};
inline constexpr LineShape kBurstLines = {64, 64};  // of the constant cache, and from DRAM

inline constexpr std::size_t kSampleReads = 1024;

struct Profile {
  /// Pattern fixed is profiled as sequential, which touches the same entries.
  explicit Profile(const Access& table, std::size_t sample_size = kSampleReads);

  Access access;
  Trace sample;
  Footprint lines;   // in kL1Lines
  Footprint bursts;  // in kBurstLines
};

/// Counts are per warp-wide read.
struct Demand {
  Demand(const Profile& profile, Path through);

  Path path;
  double passes;
  double lookups = 0;  // steps of the tag stage
};

Prediction price(const Profile& profile, const Demand& demand, const Hardware& hardware);

/// No GPU's caches are so small that a table for which these are false could miss them.
bool may_miss_constant_cache(const Access& access);
bool may_miss_l1(const Access& access, const Gpu& gpu);
bool may_miss_l2(const Access& access, const Gpu& gpu);

}  // namespace readpath
