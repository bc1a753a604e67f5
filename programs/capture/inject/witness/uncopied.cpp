#include "uncopied.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

#include "programs/capture/driver.hpp"
#include "programs/capture/format/checksum.hpp"
#include "transfers.hpp"

namespace readpath::capture {
namespace {

constexpr std::size_t kLargestManaged = std::size_t{256} << 20;
constexpr std::chrono::seconds kLongestLastWait{1};

// Freeing would wait as long.
CUresult wait_for_context() { return READPATH_DRIVER_FUNCTION(cuCtxSynchronize)(); }

// A program may leave a kernel running for ever as it exits.
CUresult wait_briefly() {
  CUcontext context = nullptr;
  CUevent event = nullptr;
  READPATH_DRIVER_FUNCTION(cuCtxGetCurrent)(&context);
  CUresult state = READPATH_DRIVER_FUNCTION(cuEventCreate)(&event, CU_EVENT_DISABLE_TIMING);
  if (state != CUDA_SUCCESS) return state;
  const auto deadline = std::chrono::steady_clock::now() + kLongestLastWait;
  state = READPATH_DRIVER_FUNCTION(cuCtxRecordEvent)(context, event);
  if (state == CUDA_SUCCESS) {
    while ((state = READPATH_DRIVER_FUNCTION(cuEventQuery)(event)) == CUDA_ERROR_NOT_READY &&
           std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }
  READPATH_DRIVER_FUNCTION(cuEventDestroy)(event);
  return state;
}

// The driver's copy moves no pages, and fails where a load would crash.
std::optional<std::uint64_t> digest_by_copy(CUdeviceptr address, std::size_t bytes) {
  std::uint64_t sum = 0;
  std::string chunk;
  for (std::size_t at = 0; at < bytes; at += kChunkBytes) {
    chunk.resize(std::min(kChunkBytes, bytes - at));
    if (READPATH_DRIVER_FUNCTION(cuMemcpyDtoH)(chunk.data(), address + at, chunk.size()) !=
        CUDA_SUCCESS) {
      return std::nullopt;
    }
    sum = checksum(chunk, sum);
  }
  return sum;
}

}  // namespace

void UncopiedMemory::add_managed(CUdeviceptr address, std::size_t bytes) {
  testimony_.count(&Sheet::managed);
  testimony_.note_thread();
  Managed memory{address, bytes};
  if (bytes > kLargestManaged) return;
  READPATH_DRIVER(cuCtxGetCurrent, &memory.context);
  READPATH_DRIVER(cuCtxGetDevice, &memory.device);
  const std::lock_guard lock(mutex_);
  memory.number = ++allocations_;
  managed_[address] = memory;
}

void UncopiedMemory::add_variable(CUdeviceptr address) {
  if (whereabouts_of(address).kind != Whereabouts::managed) return;
  const std::lock_guard lock(mutex_);
  if (variables_.insert(address).second) testimony_.count(&Sheet::managed);
}

std::optional<UncopiedMemory::Managed> UncopiedMemory::take(CUdeviceptr address) {
  const std::lock_guard lock(mutex_);
  const auto found = managed_.extract(address);
  return found ? std::optional(found.mapped()) : std::nullopt;
}

void UncopiedMemory::digest(CUdeviceptr address) {
  if (const auto memory = take(address)) digest(*memory, wait_for_context);
}

void UncopiedMemory::digest_all(const std::function<bool(const Managed&)>& is_ending) {
  std::map<std::uint64_t, Managed> ending;  // in an order that the next run has too
  {
    const std::lock_guard lock(mutex_);
    std::erase_if(managed_, [&](const auto& entry) {
      return is_ending(entry.second) && ending.emplace(entry.second.number, entry.second).second;
    });
  }
  std::set<CUcontext> busy;
  for (const auto& [number, memory] : ending) {
    if (!busy.contains(memory.context) && !digest(memory, wait_briefly))
      busy.insert(memory.context);
  }
}

bool UncopiedMemory::digest(const Managed& memory, CUresult (*wait)()) {
  // Its context may have gone unnoticed, with the last release.
  if (open_graph_captures > 0 || whereabouts_of(memory.address).kind != Whereabouts::managed ||
      READPATH_DRIVER_FUNCTION(cuCtxPushCurrent)(memory.context) != CUDA_SUCCESS) {
    return false;
  }
  const auto sum =
      wait() == CUDA_SUCCESS ? digest_by_copy(memory.address, memory.bytes) : std::nullopt;
  CUcontext popped = nullptr;
  READPATH_DRIVER_FUNCTION(cuCtxPopCurrent)(&popped);
  if (!sum) return false;
  Sheet::Copy copy = testimony_.begin(memory.bytes, std::nullopt);
  copy.digest = *sum;
  testimony_.end(copy);
  testimony_.count(&Sheet::managed, -1);
  return true;
}

void UncopiedMemory::add_pinned(const void* start, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  pinned_[reinterpret_cast<std::uint64_t>(start)] = bytes;
}

void UncopiedMemory::remove_pinned(const void* start) {
  const std::lock_guard lock(mutex_);
  pinned_.erase(reinterpret_cast<std::uint64_t>(start));
}

bool UncopiedMemory::has_pinned() {
  const std::lock_guard lock(mutex_);
  return !pinned_.empty();
}

void UncopiedMemory::expose(std::uint64_t address) {
  const std::lock_guard lock(mutex_);
  auto holder = pinned_.upper_bound(address);
  if (holder == pinned_.begin()) return;
  --holder;
  if (address - holder->first >= holder->second) return;
  pinned_.erase(holder);
  testimony_.count(&Sheet::mapped);
}

}  // namespace readpath::capture
