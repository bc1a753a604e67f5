// Memory through which output reaches the host without a copy. A managed allocation is digested
// at its end; mapped memory is only counted.
#pragma once

#include <atomic>
#include <functional>
#include <set>

#include "testimony.hpp"

namespace readpath::capture {

class UncopiedMemory {
 public:
  struct Managed {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    CUcontext context = nullptr;
    CUdevice device = 0;
    std::uint64_t number = 0;
  };

  explicit UncopiedMemory(Testimony& testimony) : testimony_(testimony) {}

  std::atomic<int> open_graph_captures = 0;  // while there is one, waiting for the GPU breaks it

  /// Each counts as unseen until it has been digested.
  void add_managed(CUdeviceptr address, std::size_t bytes);
  void add_variable(CUdeviceptr address);
  /// Just before it is freed.
  void digest(CUdeviceptr address);
  /// Just before their context ends.
  void digest_all(const std::function<bool(const Managed&)>& is_ending);

  void add_pinned(const void* start, std::size_t bytes);
  void remove_pinned(const void* start);
  bool has_pinned();
  /// A kernel can reach the pinned memory at this address, if it is any.
  void expose(std::uint64_t address);

  /// It goes unseen.
  std::optional<Managed> take(CUdeviceptr address);

 private:
  bool digest(const Managed& memory, CUresult (*wait)());

  Testimony& testimony_;
  std::mutex mutex_;
  std::map<CUdeviceptr, Managed> managed_;
  std::uint64_t allocations_ = 0;
  std::set<CUdeviceptr> variables_;
  std::map<std::uint64_t, std::size_t> pinned_;  // and not exposed
};

}  // namespace readpath::capture
