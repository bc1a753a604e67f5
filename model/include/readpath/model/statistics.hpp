#pragma once

#include <cstddef>
#include <vector>

namespace readpath {

/// A median, and the bounds of a 95% interval of that median.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;
};

/// With fewer samples, even their whole range is less than a 95% interval.
inline constexpr std::size_t kMinSamples = 6;

double median_of(std::vector<double> samples);

/// The interval lies between two order statistics, so it assumes no distribution.
/// Both throw std::invalid_argument when there is no sample.
Estimate estimate_median(std::vector<double> samples);

}  // namespace readpath
