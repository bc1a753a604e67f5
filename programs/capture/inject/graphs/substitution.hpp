// A callback can give cuGraphLaunch another graph. CUPTI does not promise that the driver heeds it,
// and if it did not, nodes would run twice: so it is tried first.
#pragma once

#include <cuda.h>

namespace readpath::capture {

/// The argument, in CUPTI's record of either form of that call.
CUgraphExec& launched_graph(const void* arguments);

/// Tries it once, on an empty graph. Throws DriverError.
bool can_substitute_graphs();

/// Each callback asks this first. If it returns true, the call belongs to that trial.
bool answer_substitution_trial(bool enters_graph_launch, const void* arguments);

}  // namespace readpath::capture
