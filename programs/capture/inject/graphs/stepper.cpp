#include "stepper.hpp"

#include "programs/capture/driver.hpp"
#include "programs/capture/inject/waits.hpp"
#include "substitution.hpp"

namespace readpath::capture {
namespace {

// What this thread's call is launching in the program's stead.
struct Rest {
  OwnExecutable graph;
  CUstream stream = nullptr;
};
thread_local Rest rest_of_launch;

std::optional<GraphCopy> copy_of(CUgraph graph) try {
  return GraphCopy(graph);
} catch (const DriverError&) {
  return std::nullopt;
}

// One launch of a graph. All that can fail is made before any node runs.
class Steps {
 public:
  Steps(const GraphCopy& copy, CUgraphExec& executable, CUstream stream)
      : copy_(copy), executable_(executable), stream_(stream) {}

  // Throws std::runtime_error, and has then run nothing.
  void run_up_to(std::size_t position) {
    if (!can_substitute_graphs()) throw std::runtime_error("this driver lets no graph be stepped");
    // The driver would have put this launch behind the graph's last, on any stream.
    if (next_ == 0 && !let_other_streams_end()) {
      throw std::runtime_error("the GPU was too busy for its graph to be stepped");
    }
    const OwnExecutable before = copy_.part(next_, position);
    OwnExecutable node = copy_.part(position, position + 1);
    OwnExecutable after = copy_.part(position + 1, copy_.size());
    READPATH_DRIVER(cuGraphLaunch, before.get(), stream_);
    next_ = position + 1;
    paused_ = std::move(node);
    executable_ = after.get();
    rest_of_launch = {std::move(after), stream_};
  }

  // Returns false if the driver refuses. The program's call then fails too.
  bool run_paused_node() {
    if (!paused_) return true;
    const OwnExecutable node = std::move(paused_);
    if (READPATH_DRIVER_FUNCTION(cuGraphLaunch)(node.get(), stream_) == CUDA_SUCCESS) return true;
    executable_ = nullptr;
    return false;
  }

 private:
  const GraphCopy& copy_;
  CUgraphExec& executable_;
  CUstream stream_;
  std::size_t next_ = 0;
  OwnExecutable paused_;
};

}  // namespace

void GraphStepper::instantiated(CUgraphExec executable, CUgraph graph, bool runs_from_device) {
  graphs_[executable] = {copy_of(graph), false, runs_from_device ? "the GPU may launch it" : ""};
}

void GraphStepper::updated(CUgraphExec executable, CUgraph graph) {
  const auto found = graphs_.find(executable);
  if (found == graphs_.end()) return;
  found->second.copy.reset();
  found->second.copy = copy_of(graph);
  found->second.is_updated = true;
}

void GraphStepper::set_parameters(CUgraphExec executable, CUgraphNode node,
                                  const CUDA_KERNEL_NODE_PARAMS& parameters) {
  const auto found = graphs_.find(executable);
  if (found == graphs_.end()) return;
  auto& [copy, is_updated, refusal] = found->second;
  if (!copy || is_updated || !copy->set_parameters(node, parameters)) {
    refusal = "a node of it was set after an update";
  }
}

void GraphStepper::changed_otherwise(CUgraphExec executable, const std::string& call) {
  const auto found = graphs_.find(executable);
  if (found != graphs_.end()) found->second.refusal = call + " has changed it";
}

void GraphStepper::before_launch(Recorder& recorder, CUgraphExec& executable, CUstream stream) {
  const auto found = graphs_.find(executable);
  if (found == graphs_.end() || recorder.open_graph_captures > 0) return;
  auto& [copy, is_updated, refusal] = found->second;
  if (!copy) return;
  const std::vector<KernelNode>* kernels = nullptr;
  try {
    kernels = &copy->kernels(recorder.images);
  } catch (const DriverError&) {  // as with a node for another GPU
    return copy.reset();
  }
  Steps steps(*copy, executable, stream);
  for (const KernelNode& node : *kernels) {
    const char* cause = !refusal.empty()  ? refusal.c_str()
                        : node.runs_alone ? nullptr
                                          : "other nodes may run beside this one";
    LaunchCall call = node.call;
    call.stream = stream;
    bool taken = false;
    try {
      taken = recorder.before_node(call, node.code, cause, [&] { steps.run_up_to(node.position); });
    } catch (const std::exception&) {
      steps.run_paused_node();
      throw;
    }
    const bool queued = steps.run_paused_node();
    if (taken) recorder.after_launch(queued);
    if (!queued) return;
  }
}

// The graph's next launch must not overtake it.
void GraphStepper::after_launch() {
  const Rest rest = std::exchange(rest_of_launch, {});
  if (rest.graph) drains(rest.stream);
}

}  // namespace readpath::capture
