// The way in: the driver loads the library that CUDA_INJECTION64_PATH names, and calls
// InitializeInjection. Nothing may leave from here into the program: no exception, no output.
#include <cerrno>
#include <mutex>

#include "code/compilers.hpp"
#include "driver_calls.hpp"
#include "graphs/graph_calls.hpp"
#include "graphs/substitution.hpp"
#include "ledger.hpp"
#include "settings.hpp"
#include "witness/witness.hpp"

namespace readpath::capture {
namespace {

constexpr CUpti_CallbackId kResetDevice = CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020;
constexpr CUpti_CallbackId kGetSymbolAddress = CUPTI_RUNTIME_TRACE_CBID_cudaGetSymbolAddress_v3020;

struct Injection {
  DriverCalls calls = followed_calls();
  // Held from a snapshot until its launch has ended, so that no other thread launches meanwhile.
  std::mutex mutex;
  Recorder recorder;
  std::once_flag failed;
};

thread_local bool in_callback = false;  // our own calls to the driver come here too
thread_local bool holds_mutex = false;

void tell_failure(Injection& injection, const char* cause) noexcept try {
  std::call_once(injection.failed, [cause] {
    tell({.topic = Topic::failure, .obstacle = {Obstacle::capture_failed, cause}});
  });
} catch (const std::exception&) {  // there is nobody else to tell
}

void on_entry(Injection& injection, CUpti_CallbackId id, const CUpti_CallbackData& call) {
  const DriverCalls& calls = injection.calls;
  if (holds_mutex) return;
  if (const auto launch = calls.launches.find(id); launch != calls.launches.end()) {
    LaunchCall made = launch->second(call.functionParams);
    made.correlation = call.correlationId;
    std::unique_lock lock(injection.mutex);
    holds_mutex = injection.recorder.before_launch(made);
    if (holds_mutex) lock.release();
  } else if (const auto before = calls.before.find(id); before != calls.before.end()) {
    const std::lock_guard lock(injection.mutex);
    before->second(injection.recorder, call.functionParams);
  }
}

void on_exit(Injection& injection, CUpti_CallbackId id, const void* arguments, bool succeeded) {
  const DriverCalls& calls = injection.calls;
  if (calls.launches.contains(id) && std::exchange(holds_mutex, false)) {
    const std::lock_guard lock(injection.mutex, std::adopt_lock);
    injection.recorder.after_launch(succeeded);
  } else if (const auto after = calls.after.find(id); after != calls.after.end() && !holds_mutex) {
    const std::lock_guard lock(injection.mutex);
    after->second(injection.recorder, arguments, succeeded);
  }
}

// The driver cannot tell a program that asks for a symbol's address from one that only fills it.
void on_runtime_call(CUpti_CallbackId id, const CUpti_CallbackData& call) {
  if (id == kResetDevice) {
    if (call.callbackSite != CUPTI_API_ENTER) return;
    witness_reset();
    collect_kernel_times();
  } else if (call.callbackSite == CUPTI_API_EXIT &&
             *static_cast<const cudaError_t*>(call.functionReturnValue) == cudaSuccess) {
    const auto& asked = *static_cast<const cudaGetSymbolAddress_v3020_params*>(call.functionParams);
    note_symbol_address(reinterpret_cast<std::uint64_t>(*asked.devPtr));
  }
}

void CUPTIAPI on_call(void* user, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                      const void* data) {
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  const bool enters_graph_launch =
      id == CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch && call.callbackSite == CUPTI_API_ENTER;
  if (answer_substitution_trial(enters_graph_launch, call.functionParams)) return;
  if (std::exchange(in_callback, true)) return;
  const int program_errno = errno;
  auto& injection = *static_cast<Injection*>(user);
  try {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API) witness_call(id, call);
    if (domain == CUPTI_CB_DOMAIN_RUNTIME_API) {
      on_runtime_call(id, call);
    } else if (call.callbackSite == CUPTI_API_ENTER) {
      on_entry(injection, id, call);
    } else {
      on_exit(injection, id, call.functionParams,
              *static_cast<const CUresult*>(call.functionReturnValue) == CUDA_SUCCESS);
    }
  } catch (const std::exception& error) {
    tell_failure(injection, error.what());
  }
  errno = program_errno;
  in_callback = false;
}

void subscribe(Injection& injection) {
  CUpti_SubscriberHandle subscriber = nullptr;
  const CUptiResult result =
      READPATH_INJECTED_CUPTI(cuptiSubscribe, &subscriber, on_call, &injection);
  if (result != CUPTI_SUCCESS) {
    throw std::runtime_error("CUPTI refused with error " + std::to_string(result) +
                             "; it serves one tool a process, so turn other profilers off");
  }
  follow_executable_graphs(injection.calls);
  if (settings().wants_launches) make_compilers_keep_ptx();
  const auto enable = [subscriber](CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    READPATH_INJECTED_CUPTI(cuptiEnableCallback, 1, subscriber, domain, id);
  };
  for (const auto& call : injection.calls.launches) enable(CUPTI_CB_DOMAIN_DRIVER_API, call.first);
  for (const auto& call : injection.calls.after) enable(CUPTI_CB_DOMAIN_DRIVER_API, call.first);
  enable(CUPTI_CB_DOMAIN_RUNTIME_API, kResetDevice);
  enable(CUPTI_CB_DOMAIN_RUNTIME_API, kGetSymbolAddress);
  for (const CUpti_CallbackId id : open_witness()) enable(CUPTI_CB_DOMAIN_DRIVER_API, id);
  open_ledger();
}

}  // namespace
}  // namespace readpath::capture

extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using namespace readpath::capture;
  static std::once_flag once;
  std::call_once(once, [] {
    settings();
    auto* injection = new Injection;  // outlives the program's static objects
    try {
      subscribe(*injection);
    } catch (const std::exception& error) {
      tell_failure(*injection, error.what());
    }
  });
  return 1;
}
