#include "kernel_times.hpp"

#include <cstdlib>
#include <mutex>

#include <unistd.h>

#include "cupti.hpp"
#include "recorder.hpp"

namespace readpath::capture {
namespace {

constexpr std::size_t kActivityBufferBytes = std::size_t{1} << 20;

struct Times {
  std::mutex mutex;
  std::map<std::string, KernelTime> by_name;
  pid_t process = getpid();
};

Times& kernel_times() {
  static auto* const times = new Times;  // outlives the program's static objects
  return *times;
}

void CUPTIAPI give_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::malloc(kActivityBufferBytes));
  *bytes = *buffer != nullptr ? kActivityBufferBytes : 0;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*bytes*/, std::size_t used) {
  const std::lock_guard lock(kernel_times().mutex);
  CUpti_Activity* record = nullptr;
  while (READPATH_INJECTED_CUPTI(cuptiActivityGetNextRecord, buffer, used, &record) ==
         CUPTI_SUCCESS) {
    if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
    const auto* kernel = reinterpret_cast<CUpti_ActivityKernel9*>(record);  // later ones extend it
    if (kernel->name == nullptr) continue;
    KernelTime& time = kernel_times().by_name[kernel->name];
    ++time.launches;
    if (kernel->graphId != 0) ++time.graph_launches;
    if (kernel->start != 0 && kernel->end > kernel->start) {
      time.ns += static_cast<double>(kernel->end - kernel->start);
    }
  }
  std::free(buffer);
}

void tell_kernel_times() noexcept try {
  if (kernel_times().process != getpid()) return;  // a fork, which has none of CUPTI's threads
  READPATH_INJECTED_CUPTI(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  Message message{Topic::times};
  {
    const std::lock_guard lock(kernel_times().mutex);
    for (const auto& [name, time] : kernel_times().by_name) {
      message.times.emplace_back(time).name = name;
    }
  }
  tell(message);
} catch (const std::exception&) {  // the shares stay unknown
}

}  // namespace

void start_timing_kernels() {
  kernel_times();
  READPATH_INJECTED_CUPTI(cuptiActivityRegisterCallbacks, give_buffer, take_buffer);
  READPATH_INJECTED_CUPTI(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  std::atexit(tell_kernel_times);
}

void collect_kernel_times() { READPATH_INJECTED_CUPTI(cuptiActivityFlushAll, 0); }

}  // namespace readpath::capture
