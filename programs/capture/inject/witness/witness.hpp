// Digests of all that leaves the GPU, for `check`. Any thread may call these, and they do nothing
// unless the capture's folder asks for a witness.
#pragma once

#include <string>
#include <vector>

#include "graph_outputs.hpp"
#include "programs/capture/format/capture.hpp"
#include "programs/capture/inject/cupti.hpp"

namespace readpath::capture {

/// Returns the driver's calls that witness_call must get. Throws std::system_error.
std::vector<CUpti_CallbackId> open_witness();
bool is_witnessing();

/// On entry and on exit.
void witness_call(CUpti_CallbackId id, const CUpti_CallbackData& call);

void witness_launch(const std::string& kernel, CUstream stream);

/// Null unless it is witnessing.
GraphOutputs* witnessed_graphs();

/// Whether there is pinned memory that no kernel is yet known to reach, and where to find out.
bool wants_arguments();
void witness_arguments(const std::vector<Bytes>& arguments);

/// Before the current context is reset.
void witness_reset();

/// CUPTI's record of a copy in any direction.
void witness_activity(const CUpti_Activity& record);

}  // namespace readpath::capture
