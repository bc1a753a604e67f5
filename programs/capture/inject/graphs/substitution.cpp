#include "substitution.hpp"

#include <future>

#include "graph_copy.hpp"
#include "programs/capture/driver.hpp"

namespace readpath::capture {
namespace {

thread_local CUgraphExec trial_graph = nullptr;

// No graph is named, so the call can succeed only with the callback's.
bool launches_substitute(CUcontext context, CUgraphExec substitute) {
  trial_graph = substitute;
  CUstream stream = nullptr;
  READPATH_DRIVER(cuCtxSetCurrent, context);
  READPATH_DRIVER(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  const CUresult result = READPATH_DRIVER_FUNCTION(cuGraphLaunch)(nullptr, stream);
  READPATH_DRIVER(cuStreamDestroy, stream);
  return result == CUDA_SUCCESS;
}

}  // namespace

CUgraphExec& launched_graph(const void* arguments) {
  return *static_cast<CUgraphExec*>(const_cast<void*>(arguments));
}

bool can_substitute_graphs() {
  static const bool can = [] {
    CUcontext context = nullptr;
    READPATH_DRIVER(cuCtxGetCurrent, &context);
    const OwnExecutable empty = empty_executable();
    // On another thread, since this one is inside a callback.
    return std::async(std::launch::async, launches_substitute, context, empty.get()).get();
  }();
  return can;
}

bool answer_substitution_trial(bool enters_graph_launch, const void* arguments) {
  if (trial_graph != nullptr && enters_graph_launch) launched_graph(arguments) = trial_graph;
  return trial_graph != nullptr;
}

}  // namespace readpath::capture
