#pragma once

#include <readpath/model/access.hpp>

namespace readpath {

/// The cycles' worth of work that a texture read makes. It refines predict_passes for scattered
/// lanes with rules fitted to timings, and is still rough for a few lanes at odd strides.
int texture_steps(Element element, const WarpIndices& indices);

}  // namespace readpath
