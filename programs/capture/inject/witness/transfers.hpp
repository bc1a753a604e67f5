// Which of the program's copies are output, and their digests once they have arrived.
#pragma once

#include <vector>

#include "testimony.hpp"

namespace readpath::capture {

/// The bytes that a copy writes, without the padding between its rows.
struct Rows {
  std::size_t width = 0, height = 1, depth = 1;
  std::size_t pitch = 0, layer_height = 0;  // 0 if there is no padding

  std::size_t bytes() const { return width * height * depth; }
  std::uint64_t digest(const char* first) const;
};

struct Transfer {
  std::optional<CUdeviceptr> source;  // none if the call says that it is on the GPU
  CUdeviceptr destination = 0;
  Rows rows;
};
using Transfers = std::vector<Transfer>;

inline CUdeviceptr as_address(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

/// Of CUDA_MEMCPY2D and its kin. A copy to an array has none.
template <class Copy>
Transfers transfers_of(const Copy& copy) {
  if (copy.dstMemoryType == CU_MEMORYTYPE_ARRAY) return {};
  Transfer one{std::nullopt,
               copy.dstMemoryType == CU_MEMORYTYPE_HOST ? as_address(copy.dstHost) : copy.dstDevice,
               {.width = copy.WidthInBytes, .height = copy.Height, .pitch = copy.dstPitch}};
  if (copy.srcMemoryType == CU_MEMORYTYPE_HOST) one.source = as_address(copy.srcHost);
  if (copy.srcMemoryType == CU_MEMORYTYPE_UNIFIED) one.source = copy.srcDevice;
  one.destination += copy.dstY * copy.dstPitch + copy.dstXInBytes;
  if constexpr (requires { copy.Depth; }) {
    one.rows.depth = copy.Depth;
    one.rows.layer_height = copy.dstHeight;
    one.destination += copy.dstZ * copy.dstHeight * copy.dstPitch;
  }
  return {one};
}

struct Whereabouts {
  enum { pageable, pinned, device, managed } kind = pageable;
  const char* on_host = nullptr;  // of the first two, if the host can read it
};
Whereabouts whereabouts_of(CUdeviceptr address);

/// A transfer from the GPU to the host.
struct Output {
  Whereabouts destination;
  Rows rows;
};
std::vector<Output> outputs_among(const Transfers& transfers);

bool is_being_recorded(CUstream stream);

enum class Issued : std::uint8_t { ended, queued, in_graph };

/// Just after the call that issued them. Those that are only being recorded do not count.
void witness_outputs(Testimony& testimony, const std::vector<Output>& outputs, CUstream stream,
                     Issued issued);

}  // namespace readpath::capture
