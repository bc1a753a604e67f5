#include "graph_calls.hpp"

#include "programs/capture/inject/settings.hpp"
#include "programs/capture/inject/witness/witness.hpp"
#include "stepper.hpp"
#include "substitution.hpp"

namespace readpath::capture {
namespace {

GraphStepper& stepper() {
  static auto* const one = new GraphStepper;  // outlives the program's static objects
  return *one;
}

template <class Call, class Handler>
void on_success(DriverCalls& calls, CUpti_CallbackId id, Handler handle) {
  calls.after[id] = [handle](Recorder&, const void* raw, bool succeeded) {
    if (succeeded) handle(*static_cast<const Call*>(raw));
  };
}

// By name, so that a call which is newer than this code is not missed.
void follow_any_change(DriverCalls& calls) {
  for (CUpti_CallbackId id = 1;; ++id) {
    const char* text = nullptr;
    if (READPATH_INJECTED_CUPTI(cuptiGetCallbackName, CUPTI_CB_DOMAIN_DRIVER_API, id, &text) !=
        CUPTI_SUCCESS) {
      if (id >= CUPTI_DRIVER_TRACE_CBID_SIZE) return;
      continue;
    }
    const std::string name = text;
    const bool changes = name.starts_with("cuGraphExec") && !name.starts_with("cuGraphExecGet");
    if (!changes && !name.starts_with("cuGraphNodeSetEnabled")) continue;
    on_success<CUgraphExec>(calls, id, [name](CUgraphExec first_argument) {
      stepper().changed_otherwise(first_argument, name);
      if (GraphOutputs* outputs = witnessed_graphs()) outputs->doubt(first_argument);
    });
  }
}

void follow_instantiations(DriverCalls& calls) {
  const auto note = [](const auto& call, std::uint64_t flags) {
    const bool runs_from_device = (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0;
    if (settings().wants_launches) {
      stepper().instantiated(*call.phGraphExec, call.hGraph, runs_from_device);
    }
    if (GraphOutputs* outputs = witnessed_graphs()) {
      outputs->forget(*call.phGraphExec);  // whose namesake may have gone with its context
      outputs->learn(*call.phGraphExec, call.hGraph);
    }
  };
  on_success<cuGraphInstantiateWithFlags_params>(
      calls, CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags,
      [note](const auto& call) { note(call, call.flags); });
  for (const CUpti_CallbackId id : {CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithParams,
                                    CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithParams_ptsz}) {
    on_success<cuGraphInstantiateWithParams_params>(
        calls, id, [note](const auto& call) { note(call, call.instantiateParams->flags); });
  }
  for (const CUpti_CallbackId id : {CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiate,
                                    CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiate_v2}) {
    on_success<cuGraphInstantiate_params>(calls, id, [note](const auto& call) { note(call, 0); });
  }
}

void follow_known_changes(DriverCalls& calls) {
  for (const CUpti_CallbackId id :
       {CUPTI_DRIVER_TRACE_CBID_cuGraphExecUpdate, CUPTI_DRIVER_TRACE_CBID_cuGraphExecUpdate_v2}) {
    on_success<cuGraphExecUpdate_v2_params>(calls, id, [](const auto& call) {
      stepper().updated(call.hGraphExec, call.hGraph);
      if (GraphOutputs* outputs = witnessed_graphs()) outputs->learn(call.hGraphExec, call.hGraph);
    });
  }
  on_success<cuGraphExecKernelNodeSetParams_v2_params>(
      calls, CUPTI_DRIVER_TRACE_CBID_cuGraphExecKernelNodeSetParams_v2, [](const auto& call) {
        stepper().set_parameters(call.hGraphExec, call.hNode, *call.nodeParams);
      });
  on_success<cuGraphExecDestroy_params>(calls, CUPTI_DRIVER_TRACE_CBID_cuGraphExecDestroy,
                                        [](const auto& call) {
                                          stepper().destroyed(call.hGraphExec);
                                          if (GraphOutputs* outputs = witnessed_graphs())
                                            outputs->forget(call.hGraphExec);
                                        });
}

void follow_launch(DriverCalls& calls, CUpti_CallbackId id, CUstream default_stream) {
  calls.before[id] = [default_stream](Recorder& recorder, const void* raw) {
    CUstream stream = static_cast<const cuGraphLaunch_params*>(raw)->hStream;
    stepper().before_launch(recorder, launched_graph(raw),
                            stream != nullptr ? stream : default_stream);
  };
  calls.after[id] = [](Recorder&, const void*, bool) { GraphStepper::after_launch(); };
}

}  // namespace

void follow_executable_graphs(DriverCalls& calls) {
  follow_any_change(calls);
  follow_instantiations(calls);
  follow_known_changes(calls);
  follow_launch(calls, CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, CU_STREAM_LEGACY);
  follow_launch(calls, CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch_ptsz, CU_STREAM_PER_THREAD);
}

}  // namespace readpath::capture
