// The stage of L1 that looks up a read's lines, ahead of the data banks.
#pragma once

#include <readpath/model/access.hpp>

namespace readpath {

/// For ldg and global, which look up a whole warp's lines together.
int load_lookups(Element element, const WarpIndices& indices);

/// Textures go by quads of lanes. Two quads share a step if they read the same one line.
int texture_lookups(Element element, const WarpIndices& indices);

}  // namespace readpath
