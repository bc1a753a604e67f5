#include "driver_calls.hpp"

#include <algorithm>
#include <cstring>

#include "settings.hpp"

namespace readpath::capture {
namespace {

#define READPATH_CALL_ID(name) CUPTI_DRIVER_TRACE_CBID_##name

// The body sees the call's arguments as `call`, and the recorder as `recorder`.
#define READPATH_AFTER(name, ...)                                                          \
  calls.after[READPATH_CALL_ID(name)] = [](Recorder& recorder, const void* raw, bool ok) { \
    const auto& call = *static_cast<const name##_params*>(raw);                            \
    if (ok) __VA_ARGS__;                                                                   \
  }

// With the per-thread default stream, a program makes the same calls under other names.
#define READPATH_LAUNCH(name)                                                          \
  calls.launches[READPATH_CALL_ID(name)] = launch_on<name##_params>(CU_STREAM_LEGACY); \
  calls.launches[READPATH_CALL_ID(name##_ptsz)] = launch_on<name##_params>(CU_STREAM_PER_THREAD)

template <class Call>
LaunchCall shaped_like(const Call& call) {
  return {.stream = call.hStream,
          .launch = {.shape = {{call.gridDimX, call.gridDimY, call.gridDimZ},
                               {call.blockDimX, call.blockDimY, call.blockDimZ},
                               call.sharedMemBytes}}};
}

LaunchCall launch_of(const cuLaunchKernel_params& call) {
  LaunchCall made = shaped_like(call);
  made.extra = call.extra;
  return made;
}

LaunchCall launch_of(const cuLaunchCooperativeKernel_params& call) {
  LaunchCall made = shaped_like(call);
  made.launch.cooperative = true;
  return made;
}

LaunchCall launch_of(const cuLaunchKernelEx_params& call) {
  if (call.config == nullptr) throw std::runtime_error("a launch has no configuration");
  LaunchCall made = shaped_like(*call.config);
  made.extra = call.extra;
  for (unsigned i = 0; i < call.config->numAttrs; ++i) {
    keep_attribute(made.launch, call.config->attrs[i]);
  }
  return made;
}

template <class Call>
auto launch_on(CUstream default_stream) {
  return [default_stream](const void* raw) {
    const auto& call = *static_cast<const Call*>(raw);
    LaunchCall made = launch_of(call);
    made.function = call.f;
    made.arguments = call.kernelParams;
    if (made.stream == nullptr) made.stream = default_stream;
    return made;
  };
}

void loaded(Recorder& recorder, void* owner, const void* code, bool preserved = false) {
  auto image = std::make_shared<Image>(code, preserved);
  recorder.images.add(owner, recorder.linkers.with_ptx(std::move(image)));
}

bool is_preserved(const cuLibraryLoadData_params& call) {
  return std::count(call.libraryOptions, call.libraryOptions + call.numLibraryOptions,
                    CU_LIBRARY_BINARY_IS_PRESERVED) > 0;
}

void allocated(Recorder& recorder, const CUdeviceptr* address, std::size_t bytes) {
  if (address != nullptr) recorder.resources.allocated.add({*address, *address + bytes});
}

void allocated_on_host(Recorder& recorder, const void* pointer, std::size_t bytes) {
  const auto address = reinterpret_cast<CUdeviceptr>(pointer);
  allocated(recorder, &address, bytes);
}

void unmapped(Recorder& recorder, Range range) {
  Ranges gone;
  Ranges left;
  gone.add(range);
  for (const Range& mapped : recorder.resources.mapped.inside()) {
    for (const Range& part : gone.outside(mapped)) left.add(part);
  }
  recorder.resources.mapped = left;
  ++recorder.resources.frees;
}

template <class Descriptor>
Bytes descriptor_bytes(const Descriptor* descriptor) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(descriptor);
  return descriptor == nullptr ? Bytes() : Bytes(first, first + sizeof *descriptor);
}

void follow_code(DriverCalls& calls) {
  READPATH_AFTER(cuModuleLoadData, loaded(recorder, *call.module, call.image));
  READPATH_AFTER(cuModuleLoadDataEx, loaded(recorder, *call.module, call.image));
  READPATH_AFTER(cuModuleLoadFatBinary, loaded(recorder, *call.module, call.fatCubin));
  READPATH_AFTER(cuLibraryLoadData, loaded(recorder, *call.library, call.code, is_preserved(call)));
  READPATH_AFTER(cuModuleLoad,
                 recorder.images.add(*call.module, std::make_shared<Image>(call.fname)));
  READPATH_AFTER(cuLibraryLoadFromFile,
                 recorder.images.add(*call.library, std::make_shared<Image>(call.fileName)));
  READPATH_AFTER(cuLibraryGetModule, recorder.images.add_module_of(call.library, *call.pMod));
  READPATH_AFTER(cuKernelGetFunction, recorder.images.add_function_of(call.kernel, *call.pFunc));
  READPATH_AFTER(cuModuleUnload, recorder.images.remove(call.hmod));
  READPATH_AFTER(cuLibraryUnload, recorder.images.remove(call.library));
}

void follow_linkers(DriverCalls& calls) {
  READPATH_AFTER(cuLinkCreate_v2, recorder.linkers.create(call));
  READPATH_AFTER(cuLinkAddData_v2, recorder.linkers.add(call));
  READPATH_AFTER(cuLinkAddFile_v2, recorder.linkers.add(call));
  READPATH_AFTER(cuLinkComplete, recorder.linkers.complete(call));
  READPATH_AFTER(cuLinkDestroy, recorder.linkers.destroy(call.state));
}

void follow_cache_preferences(DriverCalls& calls) {
  READPATH_AFTER(cuFuncSetCacheConfig, recorder.cache_preferences[call.hfunc] = call.config);
  READPATH_AFTER(cuKernelSetCacheConfig, recorder.cache_preferences[call.kernel] = call.config);
}

void follow_memory(DriverCalls& calls) {
  READPATH_AFTER(cuMemAlloc_v2, allocated(recorder, call.dptr, call.bytesize));
  READPATH_AFTER(cuMemAllocManaged, allocated(recorder, call.dptr, call.bytesize));
  READPATH_AFTER(cuMemAllocAsync, allocated(recorder, call.dptr, call.bytesize));
  READPATH_AFTER(cuMemAllocAsync_ptsz, allocated(recorder, call.dptr, call.bytesize));
  READPATH_AFTER(cuMemAllocFromPoolAsync, allocated(recorder, call.dptr, call.bytesize));
  READPATH_AFTER(cuMemAllocFromPoolAsync_ptsz, allocated(recorder, call.dptr, call.bytesize));
  READPATH_AFTER(cuMemAllocPitch_v2, allocated(recorder, call.dptr, *call.pPitch * call.Height));
  READPATH_AFTER(cuModuleGetGlobal_v2,
                 allocated(recorder, call.dptr, call.bytes != nullptr ? *call.bytes : 1));
  READPATH_AFTER(cuLibraryGetGlobal,
                 allocated(recorder, call.dptr, call.bytes != nullptr ? *call.bytes : 1));
  READPATH_AFTER(cuMemMap, {
    allocated(recorder, &call.ptr, call.size);
    recorder.resources.mapped.add({call.ptr, call.ptr + call.size});
  });
  // A pointer to these may lie inside the data, and is refused by name only if it is noticed.
  READPATH_AFTER(cuMemHostAlloc, allocated_on_host(recorder, *call.pp, call.bytesize));
  READPATH_AFTER(cuMemAllocHost_v2, allocated_on_host(recorder, *call.pp, call.bytesize));
  for (const CUpti_CallbackId id :
       {READPATH_CALL_ID(cuMemFree_v2), READPATH_CALL_ID(cuMemFreeAsync),
        READPATH_CALL_ID(cuMemFreeAsync_ptsz)}) {
    calls.after[id] = [](Recorder& recorder, const void*, bool) { ++recorder.resources.frees; };
  }
  READPATH_AFTER(cuMemUnmap, unmapped(recorder, {call.ptr, call.ptr + call.size}));
  READPATH_AFTER(cuTexObjectCreate,
                 recorder.resources.textures[*call.pTexObject] = {
                     *call.pTexObject, descriptor_bytes(call.pResDesc),
                     descriptor_bytes(call.pTexDesc), descriptor_bytes(call.pResViewDesc)});
  READPATH_AFTER(cuTexObjectDestroy, recorder.resources.textures.erase(call.texObject));
}

void follow_waits(DriverCalls& calls) {
  for (const CUpti_CallbackId id :
       {READPATH_CALL_ID(cuStreamWaitEvent), READPATH_CALL_ID(cuStreamWaitEvent_ptsz)}) {
    calls.after[id] = [](Recorder& recorder, const void*, bool) { ++recorder.stream_waits; };
  }
}

void follow_graph_captures(DriverCalls& calls) {
  for (const CUpti_CallbackId id :
       {READPATH_CALL_ID(cuStreamBeginCapture_v2), READPATH_CALL_ID(cuStreamBeginCapture_v2_ptsz),
        READPATH_CALL_ID(cuStreamBeginCaptureToGraph),
        READPATH_CALL_ID(cuStreamBeginCaptureToGraph_ptsz)}) {
    calls.before[id] = [](Recorder& recorder, const void*) { ++recorder.open_graph_captures; };
    calls.after[id] = [](Recorder& recorder, const void*, bool ok) {
      if (!ok) --recorder.open_graph_captures;
    };
  }
  for (const CUpti_CallbackId id :
       {READPATH_CALL_ID(cuStreamEndCapture), READPATH_CALL_ID(cuStreamEndCapture_ptsz)}) {
    // One that fails has ended too.
    calls.after[id] = [](Recorder& recorder, const void*, bool) {
      recorder.open_graph_captures = std::max(recorder.open_graph_captures - 1, 0);
    };
  }
}

}  // namespace

DriverCalls followed_calls() {
  DriverCalls calls;
  READPATH_LAUNCH(cuLaunchKernel);
  READPATH_LAUNCH(cuLaunchKernelEx);
  READPATH_LAUNCH(cuLaunchCooperativeKernel);
  follow_code(calls);
  if (settings().wants_launches) follow_linkers(calls);
  follow_cache_preferences(calls);
  follow_memory(calls);
  follow_waits(calls);
  follow_graph_captures(calls);
  return calls;
}

}  // namespace readpath::capture
