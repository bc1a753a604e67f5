#include "graph_outputs.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "programs/capture/driver.hpp"
#include "programs/capture/inject/graphs/graph_copy.hpp"

namespace readpath::capture {
namespace {

// Through any other kind of node, such as a host function or an event, the program may learn early
// that a copy has ended, and free or reuse its destination.
constexpr std::array kSilentNodes = {
    CU_GRAPH_NODE_TYPE_KERNEL,         CU_GRAPH_NODE_TYPE_MEMCPY,    CU_GRAPH_NODE_TYPE_MEMSET,
    CU_GRAPH_NODE_TYPE_GRAPH,          CU_GRAPH_NODE_TYPE_EMPTY,     CU_GRAPH_NODE_TYPE_WAIT_EVENT,
    CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT, CU_GRAPH_NODE_TYPE_MEM_ALLOC, CU_GRAPH_NODE_TYPE_MEM_FREE};

}  // namespace

void GraphOutputs::Known::add_nodes_of(CUgraph graph) {
  for (CUgraphNode node : nodes_of(graph)) {
    CUgraphNodeType type{};
    const bool has_type = READPATH_DRIVER_FUNCTION(cuGraphNodeGetType)(node, &type) == CUDA_SUCCESS;
    is_readable &= has_type && std::ranges::count(kSilentNodes, type) > 0;
    if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
      CUgraph child = nullptr;
      READPATH_DRIVER(cuGraphChildGraphNodeGetGraph, node, &child);
      add_nodes_of(child);
    } else if (type == CU_GRAPH_NODE_TYPE_MEMCPY) {
      CUDA_MEMCPY3D copy{};
      READPATH_DRIVER(cuGraphMemcpyNodeGetParams, node, &copy);
      std::ranges::copy(outputs_among(transfers_of(copy)), std::back_inserter(outputs));
    }
  }
}

void GraphOutputs::learn(CUgraphExec executable, CUgraph graph) {
  const std::lock_guard lock(mutex_);
  Known known;
  // An update does not turn a node on again.
  if (const auto old = graphs_.extract(executable)) known.is_readable = old.mapped().is_readable;
  known.add_nodes_of(graph);
  graphs_.emplace(executable, std::move(known));
}

void GraphOutputs::doubt(CUgraphExec executable) {
  const std::lock_guard lock(mutex_);
  graphs_[executable].is_readable = false;
}

void GraphOutputs::forget(CUgraphExec executable) {
  const std::lock_guard lock(mutex_);
  graphs_.erase(executable);
}

void GraphOutputs::launched(CUgraphExec executable, CUstream stream) {
  const std::lock_guard lock(mutex_);
  const auto found = graphs_.find(executable);
  if (found == graphs_.end()) return;
  const auto& [outputs, is_readable] = found->second;
  if (outputs.empty() || is_being_recorded(stream)) return;
  const auto count = std::ssize(outputs);
  testimony_.count(&Sheet::launched_in_graphs, count);
  if (!is_readable) return;
  testimony_.count(&Sheet::seen_in_graphs, count);
  witness_outputs(testimony_, outputs, stream, Issued::in_graph);
}

}  // namespace readpath::capture
