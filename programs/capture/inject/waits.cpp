#include "waits.hpp"

#include <functional>
#include <thread>

#include "programs/capture/driver.hpp"

namespace readpath::capture {
namespace {

constexpr std::chrono::seconds kLongestWaitForOthers{1};

// `record` puts the event behind the work.
bool ends(const std::function<CUresult(CUevent)>& record, std::chrono::seconds limit) {
  CUevent event = nullptr;
  READPATH_DRIVER(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING);
  CUresult state = record(event);
  const auto deadline = std::chrono::steady_clock::now() + limit;
  if (state == CUDA_SUCCESS) {
    while ((state = READPATH_DRIVER_FUNCTION(cuEventQuery)(event)) == CUDA_ERROR_NOT_READY &&
           std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }
  READPATH_DRIVER_FUNCTION(cuEventDestroy)(event);
  if (state != CUDA_ERROR_NOT_READY) check_driver(state, "the program's work on the GPU");
  return state == CUDA_SUCCESS;
}

}  // namespace

bool drains(CUstream stream) {
  return ends([&](CUevent event) { return READPATH_DRIVER_FUNCTION(cuEventRecord)(event, stream); },
              kLongestWait);
}

bool let_other_streams_end() {
  CUcontext context = nullptr;
  READPATH_DRIVER(cuCtxGetCurrent, &context);
  return ends(
      [&](CUevent event) { return READPATH_DRIVER_FUNCTION(cuCtxRecordEvent)(context, event); },
      kLongestWaitForOthers);
}

}  // namespace readpath::capture
