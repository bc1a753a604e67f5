// Edits after which the compiler no longer copies an object to local memory in every thread.
#pragma once

#include "programs/capture/format/kinds.hpp"

namespace readpath::programs {

struct CureStep {
  READPATH_KINDS(reference,      // in place of each variable or parameter that holds the copy
                 grid_constant,  // so that a kernel's argument has an address of its own
                 inlined,        // each function that reads the copy
                 folded);        // `const` on the table that an array's indices come from
};
READPATH_KIND_JSON(CureStep)

using Cure = std::vector<CureStep::Kind>;

}  // namespace readpath::programs
