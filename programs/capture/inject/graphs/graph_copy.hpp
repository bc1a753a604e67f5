// Our own copy of what an executable graph does. The program may change or destroy its graph.
#pragma once

#include <map>
#include <memory>

#include "programs/capture/inject/watch.hpp"

namespace readpath::capture {

struct GraphDeleter {
  void operator()(CUgraph graph) const;
  void operator()(CUgraphExec graph) const;
};
using OwnGraph = std::unique_ptr<CUgraph_st, GraphDeleter>;
using OwnExecutable = std::unique_ptr<CUgraphExec_st, GraphDeleter>;

/// Throws DriverError.
std::vector<CUgraphNode> nodes_of(CUgraph graph);

struct KernelNode {
  std::size_t position = 0;  // among all nodes, in the order of their running
  bool runs_alone = false;
  LaunchCall call;  // without a stream
  LaunchedCode code;
};

/// Everything here throws DriverError.
class GraphCopy {
 public:
  /// The driver copies no graph that allocates memory or has a condition.
  explicit GraphCopy(CUgraph original);

  /// Returns false if the node is not the original's.
  bool set_parameters(CUgraphNode original, const CUDA_KERNEL_NODE_PARAMS& parameters);

  const std::vector<KernelNode>& kernels(Images& images);
  std::size_t size() const { return nodes_.size(); }

  /// Runs the nodes from one position up to another, after kernels() has put them in order.
  OwnExecutable part(std::size_t first, std::size_t end) const;

 private:
  OwnGraph graph_;
  std::map<CUgraphNode, CUgraphNode> copies_;  // by the original's node
  std::vector<CUgraphNode> nodes_;
  std::optional<std::vector<KernelNode>> kernels_;
};

/// Does nothing.
OwnExecutable empty_executable();

}  // namespace readpath::capture
