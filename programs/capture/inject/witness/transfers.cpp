#include "transfers.hpp"

#include <array>
#include <bit>
#include <memory>

#include "programs/capture/driver.hpp"
#include "programs/capture/format/checksum.hpp"

namespace readpath::capture {
namespace {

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

}  // namespace

std::uint64_t Rows::digest(const char* first) const {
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

std::vector<Output> outputs_among(const Transfers& transfers) {
  std::vector<Output> outputs;
  for (const auto& [source, destination, rows] : transfers) {
    if (rows.bytes() == 0) continue;
    const Whereabouts to = whereabouts_of(destination);
    if (to.kind >= Whereabouts::device) continue;
    if (source && whereabouts_of(*source).kind < Whereabouts::device) continue;
    outputs.push_back({to, rows});
  }
  return outputs;
}

bool is_being_recorded(CUstream stream) {
  static auto* const ask = READPATH_DRIVER_FUNCTION(cuStreamIsCapturing);
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return stream != CU_STREAM_LEGACY &&
         (ask(stream, &status) != CUDA_SUCCESS || status != CU_STREAM_CAPTURE_STATUS_NONE);
}

// A host function runs after the copy, and before anything by which the program could learn that
// the copy has ended. But outside a graph, a copy to pageable memory has as a rule ended when the
// call returns, and programs rely on that: it must be read at once.
void witness_outputs(Testimony& testimony, const std::vector<Output>& outputs, CUstream stream,
                     Issued issued) {
  if (outputs.empty() || (issued != Issued::ended && is_being_recorded(stream))) return;
  auto arrivals = std::make_unique<Arrivals>(Arrivals{testimony, {}});
  bool is_pageable = false;
  for (const auto& [to, rows] : outputs) {
    const Sheet::Copy copy = testimony.begin(rows.bytes(), stream);
    if (to.on_host != nullptr) arrivals->all.push_back({copy, to.on_host, rows});
    is_pageable |= to.kind == Whereabouts::pageable;
  }
  if (arrivals->all.empty()) return;
  if (issued == Issued::in_graph || (issued == Issued::queued && !is_pageable)) {
    static auto* const enqueue = READPATH_DRIVER_FUNCTION(cuLaunchHostFunc);
    Arrivals* const handed = arrivals.release();
    if (enqueue(stream, digest_arrivals, handed) != CUDA_SUCCESS) arrivals.reset(handed);
  } else if (issued == Issued::ended || has_drained(stream)) {
    arrivals->digest();
  }
}

}  // namespace readpath::capture
