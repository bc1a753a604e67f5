#include "witness.hpp"

#include <cstring>
#include <unordered_set>

#include <unistd.h>

#include "copies.hpp"
#include "programs/capture/driver.hpp"
#include "programs/capture/inject/graphs/substitution.hpp"
#include "programs/capture/inject/settings.hpp"
#include "uncopied.hpp"

namespace readpath::capture {
namespace {

constexpr std::uint64_t kLargestTableUpload = 64 << 10;

struct Witness {
  explicit Witness(const std::filesystem::path& folder) : testimony(folder) {}

  Testimony testimony;
  UncopiedMemory memory{testimony};
  GraphOutputs graphs{testimony};
  WitnessedCalls before, after = copying_calls(testimony);  // the latter only on success
  std::unordered_set<CUpti_CallbackId> must_succeed;
  pid_t process = getpid();
};

Witness* the_witness = nullptr;  // set before any callback; outlives the program's static objects
thread_local bool at_exit = false;

// Registered late, so that it runs before the runtime and the driver shut down.
void digest_managed_at_exit() {
  static std::once_flag once;
  std::call_once(once, [] {
    std::atexit([] {
      if (the_witness->process != getpid()) return;
      at_exit = true;
      try {
        the_witness->memory.digest_all([](const auto&) { return true; });
      } catch (const std::exception&) {  // they stay counted as unseen
      }
      at_exit = false;
    });
  });
}

void witness_failure(const CUpti_CallbackData& call, CUresult result) {
  if (result == CUDA_ERROR_DEINITIALIZED) return;  // from a static object's destructor
  const char* error = nullptr;
  READPATH_DRIVER_FUNCTION(cuGetErrorName)(result, &error);
  the_witness->testimony.failed(call.functionName,
                                error != nullptr ? error : std::to_string(result));
}

#define READPATH_ID(name) CUPTI_DRIVER_TRACE_CBID_##name

// The body sees the call's arguments as `call`.
#define READPATH_ON(when, name, ...)                                             \
  witness.when[READPATH_ID(name)] = [&witness](const void* raw) {                \
    [[maybe_unused]] const auto& call = *static_cast<const name##_params*>(raw); \
    __VA_ARGS__;                                                                 \
  }

void witness_managed(Witness& witness) {
  READPATH_ON(after, cuMemAllocManaged, witness.memory.add_managed(*call.dptr, call.bytesize),
              digest_managed_at_exit());
  READPATH_ON(before, cuMemFree_v2, witness.memory.digest(call.dptr));
  READPATH_ON(before, cuMemFreeAsync, witness.memory.take(call.dptr));
  READPATH_ON(before, cuMemFreeAsync_ptsz, witness.memory.take(call.dptr));
  READPATH_ON(before, cuCtxDestroy_v2,
              witness.memory.digest_all([&](const auto& one) { return one.context == call.ctx; }));
  READPATH_ON(before, cuDevicePrimaryCtxReset_v2,
              witness.memory.digest_all([&](const auto& one) { return one.device == call.dev; }));
  READPATH_ON(after, cuModuleGetGlobal_v2, if (call.dptr) witness.memory.add_variable(*call.dptr));
  READPATH_ON(after, cuLibraryGetGlobal, if (call.dptr) witness.memory.add_variable(*call.dptr));
  READPATH_ON(after, cuLibraryGetManaged, if (call.dptr) witness.memory.add_variable(*call.dptr));
}

void witness_pinned(Witness& witness) {
  READPATH_ON(after, cuMemHostAlloc, witness.memory.add_pinned(*call.pp, call.bytesize));
  READPATH_ON(after, cuMemAllocHost_v2, witness.memory.add_pinned(*call.pp, call.bytesize));
  READPATH_ON(after, cuMemHostRegister_v2, witness.memory.add_pinned(call.p, call.bytesize));
  READPATH_ON(before, cuMemFreeHost, witness.memory.remove_pinned(call.p));
  READPATH_ON(before, cuMemHostUnregister, witness.memory.remove_pinned(call.p));
  READPATH_ON(after, cuMemHostGetDevicePointer_v2,
              witness.memory.expose(reinterpret_cast<std::uint64_t>(call.p)));
}

void witness_graph_launch(Witness& witness, CUpti_CallbackId id, CUstream default_stream) {
  static thread_local CUgraphExec launched = nullptr;  // as `try` may put another in its place
  witness.before[id] = [](const void* raw) { launched = launched_graph(raw); };
  witness.after[id] = [&witness, default_stream](const void* raw) {
    CUstream given = static_cast<const cuGraphLaunch_params*>(raw)->hStream;
    CUstream stream = given != nullptr ? given : default_stream;
    witness_launch("", stream);
    witness.graphs.launched(launched, stream);
  };
}

void witness_graphs(Witness& witness) {
  witness_graph_launch(witness, READPATH_ID(cuGraphLaunch), CU_STREAM_LEGACY);
  witness_graph_launch(witness, READPATH_ID(cuGraphLaunch_ptsz), CU_STREAM_PER_THREAD);
  std::atomic<int>& open = witness.memory.open_graph_captures;
  for (const CUpti_CallbackId id :
       {READPATH_ID(cuStreamBeginCapture_v2), READPATH_ID(cuStreamBeginCapture_v2_ptsz),
        READPATH_ID(cuStreamBeginCaptureToGraph), READPATH_ID(cuStreamBeginCaptureToGraph_ptsz)}) {
    witness.after[id] = [&open](const void*) { ++open; };
  }
  for (const CUpti_CallbackId id :
       {READPATH_ID(cuStreamEndCapture), READPATH_ID(cuStreamEndCapture_ptsz)}) {
    witness.before[id] = [&open](const void*) { open -= open > 0 ? 1 : 0; };  // even if it fails
    witness.must_succeed.insert(id);
  }
}

// A program may ignore these errors. A kernel's own fault shows at the next wait or copy.
void witness_failures(Witness& witness) {
  witness.must_succeed.insert({READPATH_ID(cuLaunchKernel), READPATH_ID(cuLaunchKernel_ptsz),
                               READPATH_ID(cuLaunchKernelEx), READPATH_ID(cuLaunchKernelEx_ptsz),
                               READPATH_ID(cuLaunchCooperativeKernel),
                               READPATH_ID(cuLaunchCooperativeKernel_ptsz)});
  witness.must_succeed.insert({READPATH_ID(cuGraphLaunch), READPATH_ID(cuGraphLaunch_ptsz),
                               READPATH_ID(cuCtxSynchronize), READPATH_ID(cuEventSynchronize),
                               READPATH_ID(cuStreamSynchronize),
                               READPATH_ID(cuStreamSynchronize_ptsz), READPATH_ID(cuMemcpyDtoD_v2),
                               READPATH_ID(cuMemcpyDtoD_v2_ptds), READPATH_ID(cuMemcpyDtoDAsync_v2),
                               READPATH_ID(cuMemcpyDtoDAsync_v2_ptsz)});
#if CUDA_VERSION >= 13000
  witness.must_succeed.insert(READPATH_ID(cuCtxSynchronize_v2));
#endif
}

}  // namespace

std::vector<CUpti_CallbackId> open_witness() {
  const std::filesystem::path folder = sheets_folder(settings().folder);
  if (settings().folder.empty() || !exists(folder)) return {};
  Witness& witness = *(the_witness = new Witness(folder));
  std::atexit([] {
    if (the_witness->process == getpid()) the_witness->testimony.count(&Sheet::exited);
  });
  for (const auto& copy : witness.after) witness.must_succeed.insert(copy.first);
  witness_managed(witness);
  witness_pinned(witness);
  witness_graphs(witness);
  witness_failures(witness);
  std::vector<CUpti_CallbackId> ids(witness.must_succeed.begin(), witness.must_succeed.end());
  for (const WitnessedCalls* calls : {&witness.before, &witness.after}) {
    for (const auto& call : *calls) ids.push_back(call.first);
  }
  return ids;
}

bool is_witnessing() { return the_witness != nullptr; }

void witness_call(CUpti_CallbackId id, const CUpti_CallbackData& call) {
  if (!is_witnessing() || at_exit) return;
  const bool has_returned = call.callbackSite == CUPTI_API_EXIT;
  const CUresult result =
      has_returned ? *static_cast<const CUresult*>(call.functionReturnValue) : CUDA_SUCCESS;
  const WitnessedCalls& calls = has_returned ? the_witness->after : the_witness->before;
  if (result != CUDA_SUCCESS) {
    if (the_witness->must_succeed.contains(id)) witness_failure(call, result);
  } else if (const auto found = calls.find(id); found != calls.end()) {
    found->second(call.functionParams);
  }
}

void witness_launch(const std::string& kernel, CUstream stream) {
  if (!is_witnessing() || !the_witness->testimony.launched(kernel, stream)) return;
  CUdevice device = 0;
  std::array<char, 256> name{};
  READPATH_DRIVER_FUNCTION(cuCtxGetDevice)(&device);
  READPATH_DRIVER_FUNCTION(cuDeviceGetName)(name.data(), name.size() - 1, device);
  the_witness->testimony.name_gpu(name.data());
}

GraphOutputs* witnessed_graphs() { return is_witnessing() ? &the_witness->graphs : nullptr; }

bool wants_arguments() { return is_witnessing() && the_witness->memory.has_pinned(); }

void witness_arguments(const std::vector<Bytes>& arguments) {
  for (const Bytes& argument : arguments) {
    std::uint64_t word = 0;
    for (std::size_t at = 0; at + sizeof word <= argument.size(); at += sizeof word) {
      std::memcpy(&word, &argument[at], sizeof word);
      the_witness->memory.expose(word);
    }
  }
}

void witness_reset() {
  if (!is_witnessing()) return;
  CUcontext context = nullptr;
  READPATH_DRIVER_FUNCTION(cuCtxGetCurrent)(&context);
  the_witness->memory.digest_all([context](const auto& one) { return one.context == context; });
}

void witness_activity(const CUpti_Activity& record) {
  if (!is_witnessing()) return;
  const auto& copy =
      reinterpret_cast<const CUpti_ActivityMemcpy5&>(record);  // later ones extend it
  Testimony& testimony = the_witness->testimony;
  switch (copy.copyKind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      if (copy.graphId != 0) testimony.count(&Sheet::run_in_graphs);
      return;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
      if (copy.bytes > kLargestTableUpload) return;
      break;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOA:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOA:
      break;
    default:
      return;
  }
  testimony.count(&Sheet::feeds);
  testimony.count(&Sheet::feed_bytes, static_cast<std::int64_t>(copy.bytes));
  if (copy.start != 0 && copy.end > copy.start) {
    testimony.count(&Sheet::feed_ns, static_cast<std::int64_t>(copy.end - copy.start));
  }
}

}  // namespace readpath::capture
