// Pauses a graph at the kernels that `try` wants. The program's executable graph is never changed:
// parts of a copy run in its place, and the program's own call launches the last of them.
#pragma once

#include "graph_copy.hpp"
#include "programs/capture/inject/recorder.hpp"

namespace readpath::capture {

class GraphStepper {
 public:
  /// These follow the program's calls. A copy that may be stale is never run.
  void instantiated(CUgraphExec executable, CUgraph graph, bool runs_from_device);
  void updated(CUgraphExec executable, CUgraph graph);
  void set_parameters(CUgraphExec executable, CUgraphNode node,
                      const CUDA_KERNEL_NODE_PARAMS& parameters);
  void changed_otherwise(CUgraphExec executable, const std::string& call);
  void destroyed(CUgraphExec executable) { graphs_.erase(executable); }

  /// `executable` is the call's argument, and becomes what is left to run.
  void before_launch(Recorder& recorder, CUgraphExec& executable, CUstream stream);
  static void after_launch();

 private:
  struct Followed {
    std::optional<GraphCopy> copy;
    bool is_updated = false;  // so the nodes that the program names are not its original's
    std::string refusal;      // why it cannot be stepped
  };

  std::map<CUgraphExec, Followed> graphs_;
};

}  // namespace readpath::capture
