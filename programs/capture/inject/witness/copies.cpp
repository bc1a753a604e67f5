#include "copies.hpp"

#include <bit>
#include <memory>
#include <vector>

#include "programs/capture/array_copy.hpp"
#include "programs/capture/format/checksum.hpp"

namespace readpath::capture {
namespace {

// The bytes that a copy writes, without the padding between its rows.
struct Rows {
  std::size_t width = 0, height = 1, depth = 1;
  std::size_t pitch = 0, layer_height = 0;  // 0 if there is no padding

  std::size_t bytes() const { return width * height * depth; }

  std::uint64_t digest(const char* first) const {
    const std::size_t row_step = std::max(pitch, width);
    const std::size_t layer_step = row_step * std::max(layer_height, height);
    if (layer_step == width * height) return checksum({first, bytes()});
    std::uint64_t sum = 0;
    for (std::size_t z = 0; z < depth; ++z) {
      for (std::size_t y = 0; y < height; ++y) {
        sum = checksum({first + z * layer_step + y * row_step, width}, sum);
      }
    }
    return sum;
  }
};

struct Transfer {
  std::optional<CUdeviceptr> source;  // none if the call says that it is on the GPU
  CUdeviceptr destination = 0;
  Rows rows;
};
using Transfers = std::vector<Transfer>;

CUdeviceptr as_address(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

template <class Call>
Transfers to_host(const Call& call) {
  return {{std::nullopt, as_address(call.dstHost), {call.ByteCount}}};
}

template <class Call>
Transfers unified(const Call& call) {
  return {{call.src, call.dst, {call.ByteCount}}};
}

template <class Call>
Transfers pitched(const Call& call) {
  const auto& copy = *call.pCopy;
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

#if CUDA_VERSION >= 12080
template <class Call>
Transfers batch(const Call& call) {
  Transfers all(call.count);
  for (std::size_t i = 0; i < call.count; ++i)
    all[i] = {call.srcs[i], call.dsts[i], {call.sizes[i]}};
  return all;
}

std::size_t element_bytes(CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR shape{};
  READPATH_DRIVER(cuArray3DGetDescriptor, &shape, array);
  return whole_array(shape).WidthInBytes / shape.Width;
}

template <class Call>
Transfers pitched_batch(const Call& call) {
  Transfers all;
  for (std::size_t i = 0; i < call.numOps; ++i) {
    const CUDA_MEMCPY3D_BATCH_OP& copy = call.opList[i];
    if (copy.dst.type != CU_MEMCPY_OPERAND_TYPE_POINTER) continue;
    const auto& to = copy.dst.op.ptr;
    const bool from_array = copy.src.type == CU_MEMCPY_OPERAND_TYPE_ARRAY;
    const std::size_t element = from_array ? element_bytes(copy.src.op.array.array) : 1;
    all.push_back({from_array ? std::nullopt : std::optional(copy.src.op.ptr.ptr),
                   to.ptr,
                   {copy.extent.width * element, copy.extent.height, copy.extent.depth,
                    to.rowLength * element, to.layerHeight}});
  }
  return all;
}
#endif

struct Arrival {
  Sheet::Copy copy;
  const char* first = nullptr;
  Rows rows;
};

struct Arrivals {
  Testimony& testimony;
  std::vector<Arrival> all;

  void digest() {
    for (auto& [copy, first, rows] : all) {
      copy.digest = rows.digest(first);
      testimony.end(copy);
    }
  }
};

void CUDA_CB digest_arrivals(void* arrivals) {
  std::unique_ptr<Arrivals>(static_cast<Arrivals*>(arrivals))->digest();
}

bool is_being_recorded(CUstream stream) {
  static auto* const ask = READPATH_DRIVER_FUNCTION(cuStreamIsCapturing);
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return stream != CU_STREAM_LEGACY &&
         (ask(stream, &status) != CUDA_SUCCESS || status != CU_STREAM_CAPTURE_STATUS_NONE);
}

// In the usual mode, a wait would spoil a graph that is being recorded on another stream.
bool has_drained(CUstream stream) {
  static auto* const exchange_mode = READPATH_DRIVER_FUNCTION(cuThreadExchangeStreamCaptureMode);
  static auto* const wait_for = READPATH_DRIVER_FUNCTION(cuStreamSynchronize);
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  if (exchange_mode(&mode) != CUDA_SUCCESS) return false;
  const CUresult result = wait_for(stream);
  exchange_mode(&mode);
  return result == CUDA_SUCCESS;
}

// A host function runs after the copy, and before anything by which the program could learn that
// the copy has ended. But a copy to pageable memory has as a rule ended when the call returns, and
// programs rely on that: it must be read at once.
void witness_transfers(Testimony& testimony, const Transfers& transfers, CUstream stream,
                       bool is_queued) {
  auto arrivals = std::make_unique<Arrivals>(Arrivals{testimony, {}});
  bool is_pageable = false;
  for (const auto& [source, destination, rows] : transfers) {
    if (rows.bytes() == 0) continue;
    const Whereabouts to = whereabouts_of(destination);
    if (to.kind >= Whereabouts::device) continue;
    if (source && whereabouts_of(*source).kind < Whereabouts::device) continue;
    if (is_queued && is_being_recorded(stream)) {
      testimony.count(&Sheet::recorded_in_graphs);
      continue;
    }
    const Sheet::Copy copy = testimony.begin(rows.bytes(), stream);
    if (to.on_host != nullptr) arrivals->all.push_back({copy, to.on_host, rows});
    is_pageable |= to.kind == Whereabouts::pageable;
  }
  if (arrivals->all.empty()) return;
  if (is_queued && !is_pageable) {
    static auto* const enqueue = READPATH_DRIVER_FUNCTION(cuLaunchHostFunc);
    Arrivals* const handed = arrivals.release();
    if (enqueue(stream, digest_arrivals, handed) != CUDA_SUCCESS) arrivals.reset(handed);
  } else if (!is_queued || has_drained(stream)) {
    arrivals->digest();
  }
}

template <class Call>
auto copying(Testimony& testimony, Transfers (*read)(const Call&), CUstream default_stream) {
  return [&testimony, read, default_stream](const void* raw) {
    const auto& call = *static_cast<const Call*>(raw);
    if constexpr (requires { call.hStream; }) {
      witness_transfers(testimony, read(call), call.hStream ? call.hStream : default_stream, true);
    } else {
      witness_transfers(testimony, read(call), default_stream, false);
    }
  };
}

}  // namespace

Whereabouts whereabouts_of(CUdeviceptr address) {
  static auto* const ask = READPATH_DRIVER_FUNCTION(cuPointerGetAttributes);
  unsigned type = 0;
  unsigned managed = 0;
  const char* on_host = nullptr;
  std::array names = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                      CU_POINTER_ATTRIBUTE_HOST_POINTER};
  std::array<void*, names.size()> values = {&type, &managed, &on_host};
  const CUresult result = ask(names.size(), names.data(), values.data(), address);
  if (managed != 0) return {Whereabouts::managed};
  if (type == CU_MEMORYTYPE_HOST) return {Whereabouts::pinned, on_host};
  if (type != 0) return {Whereabouts::device};
  if (result != CUDA_SUCCESS) return {};
  return {Whereabouts::pageable, std::bit_cast<const char*>(address)};
}

// The second name is that of the same call with the per-thread default stream.
#define READPATH_COPY(name, per_thread, read)                    \
  calls[CUPTI_DRIVER_TRACE_CBID_##name] =                        \
      copying<name##_params>(testimony, read, CU_STREAM_LEGACY); \
  calls[CUPTI_DRIVER_TRACE_CBID_##name##_##per_thread] =         \
      copying<name##_params>(testimony, read, CU_STREAM_PER_THREAD)

WitnessedCalls copying_calls(Testimony& testimony) {
  WitnessedCalls calls;
  READPATH_COPY(cuMemcpyDtoH_v2, ptds, to_host);
  READPATH_COPY(cuMemcpyDtoHAsync_v2, ptsz, to_host);
  READPATH_COPY(cuMemcpyAtoH_v2, ptds, to_host);
  READPATH_COPY(cuMemcpyAtoHAsync_v2, ptsz, to_host);
  READPATH_COPY(cuMemcpy, ptds, unified);
  READPATH_COPY(cuMemcpyAsync, ptsz, unified);
  READPATH_COPY(cuMemcpy2D_v2, ptds, pitched);
  READPATH_COPY(cuMemcpy2DUnaligned_v2, ptds, pitched);
  READPATH_COPY(cuMemcpy2DAsync_v2, ptsz, pitched);
  READPATH_COPY(cuMemcpy3D_v2, ptds, pitched);
  READPATH_COPY(cuMemcpy3DAsync_v2, ptsz, pitched);
  READPATH_COPY(cuMemcpy3DPeer, ptds, pitched);
  READPATH_COPY(cuMemcpy3DPeerAsync, ptsz, pitched);
#if CUDA_VERSION >= 12080
  READPATH_COPY(cuMemcpyBatchAsync, ptsz, batch);
  READPATH_COPY(cuMemcpy3DBatchAsync, ptsz, pitched_batch);
#endif
#if CUDA_VERSION >= 13000
  READPATH_COPY(cuMemcpyBatchAsync_v2, ptsz, batch);
  READPATH_COPY(cuMemcpy3DBatchAsync_v2, ptsz, pitched_batch);
#endif
  return calls;
}

}  // namespace readpath::capture
