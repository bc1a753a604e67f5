#include "graph_copy.hpp"

#include "programs/capture/driver.hpp"
#include "programs/capture/node_order.hpp"

namespace readpath::capture {
namespace {

OwnGraph clone_of(CUgraph original) {
  CUgraph clone = nullptr;
  READPATH_DRIVER(cuGraphClone, &clone, original);
  return OwnGraph(clone);
}

OwnExecutable instantiate(const OwnGraph& graph) {
  CUgraphExec executable = nullptr;
  READPATH_DRIVER(cuGraphInstantiateWithFlags, &executable, graph.get(), 0);
  return OwnExecutable(executable);
}

std::vector<OrderedNode> order_of(CUgraph graph, const std::vector<CUgraphNode>& nodes) {
  std::size_t count = 0;
  READPATH_DRIVER(cuGraphGetEdges_v2, graph, nullptr, nullptr, nullptr, &count);
  std::vector<CUgraphNode> from(count), to(count);
  std::vector<CUgraphEdgeData> kinds(count);  // the driver insists, if an edge is not plain
  if (count > 0) {
    READPATH_DRIVER(cuGraphGetEdges_v2, graph, from.data(), to.data(), kinds.data(), &count);
  }
  std::map<CUgraphNode, std::size_t> indices;
  for (CUgraphNode node : nodes) indices.emplace(node, indices.size());
  std::vector<std::pair<std::size_t, std::size_t>> edges(count);
  for (std::size_t i = 0; i < count; ++i) edges[i] = {indices.at(from[i]), indices.at(to[i])};
  return order_nodes(nodes.size(), edges);
}

// Its arguments stay in the node.
LaunchCall launch_in(CUgraphNode node) {
  CUDA_KERNEL_NODE_PARAMS kernel{};
  READPATH_DRIVER(cuGraphKernelNodeGetParams, node, &kernel);
  LaunchCall call{
      .function = kernel.kern != nullptr ? reinterpret_cast<CUfunction>(kernel.kern) : kernel.func,
      .arguments = kernel.kernelParams,
      .extra = kernel.extra,
      .launch = {.shape = {{kernel.gridDimX, kernel.gridDimY, kernel.gridDimZ},
                           {kernel.blockDimX, kernel.blockDimY, kernel.blockDimZ},
                           kernel.sharedMemBytes}}};
  for (const CUlaunchAttributeID id : kKeptAttributes) {
    CUlaunchAttribute attribute{id};
    READPATH_DRIVER_FUNCTION(cuGraphKernelNodeGetAttribute)(node, id, &attribute.value);
    // A node answers with zeros, or a carve-out of -1, for what was never set.
    const auto is_zero = [](char byte) { return byte == 0; };
    const bool is_default_carveout = id == CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT &&
                                     attribute.value.sharedMemCarveout > 100;
    if (!std::ranges::all_of(attribute.value.pad, is_zero) && !is_default_carveout) {
      keep_attribute(call.launch, attribute);
    }
  }
  auto& cluster = call.launch.cluster;
  if (cluster[0] * cluster[1] * cluster[2] <= 1) cluster = {};
  return call;
}

}  // namespace

std::vector<CUgraphNode> nodes_of(CUgraph graph) {
  std::size_t count = 0;
  READPATH_DRIVER(cuGraphGetNodes, graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) READPATH_DRIVER(cuGraphGetNodes, graph, nodes.data(), &count);
  return nodes;
}

void GraphDeleter::operator()(CUgraph graph) const {
  READPATH_DRIVER_FUNCTION(cuGraphDestroy)(graph);
}

// The driver lets a launch end first.
void GraphDeleter::operator()(CUgraphExec graph) const {
  READPATH_DRIVER_FUNCTION(cuGraphExecDestroy)(graph);
}

GraphCopy::GraphCopy(CUgraph original) : graph_(clone_of(original)) {
  const auto find_in_clone = READPATH_DRIVER_FUNCTION(cuGraphNodeFindInClone);
  for (CUgraphNode node : nodes_of(original)) {
    check_driver(find_in_clone(&copies_[node], node, graph_.get()), "cuGraphNodeFindInClone");
  }
}

bool GraphCopy::set_parameters(CUgraphNode original, const CUDA_KERNEL_NODE_PARAMS& parameters) {
  kernels_.reset();
  const auto copy = copies_.find(original);
  return copy != copies_.end() && READPATH_DRIVER_FUNCTION(cuGraphKernelNodeSetParams)(
                                      copy->second, &parameters) == CUDA_SUCCESS;
}

const std::vector<KernelNode>& GraphCopy::kernels(Images& images) {
  if (kernels_) return *kernels_;
  const std::vector<CUgraphNode> unordered = nodes_of(graph_.get());
  std::vector<KernelNode> kernels;
  nodes_.clear();
  for (const auto& [index, runs_alone] : order_of(graph_.get(), unordered)) {
    CUgraphNode node = nodes_.emplace_back(unordered[index]);
    CUgraphNodeType type{};
    READPATH_DRIVER(cuGraphNodeGetType, node, &type);
    if (type != CU_GRAPH_NODE_TYPE_KERNEL) continue;
    const LaunchCall call = launch_in(node);
    kernels.push_back({nodes_.size() - 1, runs_alone, call, images.find(call.function)});
  }
  return kernels_.emplace(std::move(kernels));
}

OwnExecutable GraphCopy::part(std::size_t first, std::size_t end) const {
  const OwnGraph clone = clone_of(graph_.get());
  for (std::size_t at = 0; at < nodes_.size(); ++at) {
    if (first <= at && at < end) continue;
    CUgraphNode node = nullptr;
    READPATH_DRIVER(cuGraphNodeFindInClone, &node, nodes_[at], clone.get());
    READPATH_DRIVER(cuGraphDestroyNode, node);
  }
  return instantiate(clone);
}

OwnExecutable empty_executable() {
  CUgraph graph = nullptr;
  READPATH_DRIVER(cuGraphCreate, &graph, 0);
  return instantiate(OwnGraph(graph));
}

}  // namespace readpath::capture
