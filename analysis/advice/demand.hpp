// What a table's reads ask of one path, whatever the GPU charges for it.
#pragma once

#include <readpath/analysis/cost_model.hpp>

#include "footprint.hpp"

namespace readpath {

inline constexpr LineShape kL1Lines = {128, 32};
inline constexpr LineShape kBurstLines = {64, 64};  // of the constant cache, and from DRAM

/// Counts are per warp-wide read.
struct Demand {
  Access access;
  Path path = Path::global;
  double passes = 0;
  double lookups = 0;
  Footprint lines;   // in kL1Lines
  Footprint bursts;  // in kBurstLines
};

Demand demand_of(const Access& access, Path path, const Trace& sample);

Prediction price(const Demand& demand, const Hardware& hardware);

/// No GPU's first caches are smaller than these.
bool may_miss_constant_cache(const Access& access);
bool may_miss_l1(const Access& access, const Gpu& gpu);
bool may_miss_l2(const Access& access, const Gpu& gpu);

}  // namespace readpath
