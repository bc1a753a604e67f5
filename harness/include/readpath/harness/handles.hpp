// Owners of CUDA streams, events and graphs.
#pragma once

#include <memory>
#include <type_traits>

#include <readpath/cuda/check.hpp>

namespace readpath {

template <auto Destroy>
struct HandleDeleter {
  template <class Handle>
  void operator()(Handle handle) const {
    READPATH_CUDA_NOTHROW(Destroy(handle));
  }
};

template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, HandleDeleter<Destroy>>;

using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;
using OwnedGraph = Owned<cudaGraph_t, cudaGraphDestroy>;
using OwnedGraphExec = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

inline OwnedStream make_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  READPATH_CUDA(cudaStreamCreateWithFlags(&stream, flags));
  return OwnedStream(stream);
}

inline OwnedEvent make_event() {
  cudaEvent_t event = nullptr;
  READPATH_CUDA(cudaEventCreate(&event));
  return OwnedEvent(event);
}

}  // namespace readpath
