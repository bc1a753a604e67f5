// Suite convolution: separable and 2D filters of a radius chosen at run time.
#pragma once

#include <memory>
#include <vector>

#include <readpath/harness/output.hpp>
#include <readpath/harness/suite.hpp>

namespace readpath {

inline constexpr const char* kImageTexture = "image_texture";
inline constexpr const char* kFallback = "fallback";
inline constexpr int kConvolutionBlockRows = 8;

struct Convolution {
  Convolution(bool is_separable, int radius, int output_side);

  /// The input with its apron, `pitch` by `rows`.
  std::vector<float> image() const;

  bool separable;
  int width;  // of the filter
  int side;   // of the output
  int pitch;
  int rows;
  std::vector<float> filter;
  std::vector<float> expected;  // the first rows of the output, which then repeat
  Tolerance tolerance;
};

TrialFactory open_convolution(const std::shared_ptr<const Convolution>& problem);

}  // namespace readpath
