#include "copies.hpp"

#include "programs/capture/array_copy.hpp"
#include "transfers.hpp"

namespace readpath::capture {
namespace {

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
  return transfers_of(*call.pCopy);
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

template <class Call>
auto copying(Testimony& testimony, Transfers (*read)(const Call&), CUstream default_stream) {
  return [&testimony, read, default_stream](const void* raw) {
    const auto& call = *static_cast<const Call*>(raw);
    if constexpr (requires { call.hStream; }) {
      witness_outputs(testimony, outputs_among(read(call)),
                      call.hStream ? call.hStream : default_stream, Issued::queued);
    } else {
      witness_outputs(testimony, outputs_among(read(call)), default_stream, Issued::ended);
    }
  };
}

}  // namespace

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
