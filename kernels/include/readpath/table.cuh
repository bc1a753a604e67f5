// A read-only table whose path is a template argument.
//
//   template <class Argument>
//   __global__ void decode(const __grid_constant__ Argument argument, const int* codes, float* out,
//                          int count) {
//     const auto table = argument.open();  // in every thread, before any return
//     const int i = blockIdx.x * blockDim.x + threadIdx.x;
//     if (i < count) out[i] = table[codes[i]];
//   }
//
//   readpath::Table<float, readpath::Shared> table(values);
//   decode<<<grid, block, table.shared_bytes()>>>(table.argument(), codes, out, count);
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <readpath/capacity_error.hpp>
#include <readpath/cuda/device.hpp>
#include <readpath/paths/constant.cuh>
#include <readpath/paths/constant_indexed.cuh>
#include <readpath/paths/global.cuh>
#include <readpath/paths/ldg.cuh>
#include <readpath/paths/param.cuh>
#include <readpath/paths/registers.cuh>
#include <readpath/paths/shared.cuh>
#include <readpath/paths/shared_replicated.cuh>
#include <readpath/paths/shuffle.cuh>
#include <readpath/paths/texture.cuh>
#include <readpath/start_of_shared.hpp>

struct __half2;
struct __nv_bfloat162;

namespace readpath {

/// Whether a copy of its bytes is a T. CUDA's pairs are such types, but declare a copy constructor;
/// specialize this for a struct that holds one.
template <class T>
inline constexpr bool kCopiedAsBytes =
    std::is_trivially_copyable_v<T> || std::is_same_v<T, __half2> ||
    std::is_same_v<T, __nv_bfloat162>;

/// Owns a table on the current device. Create and destroy it outside graph capture.
template <class T, class P>
class Table {
  static_assert(kCopiedAsBytes<T>, "a table's elements are copied as bytes");
  static_assert(alignof(T) <= 16, "elements may be aligned to 16 bytes at most");
  static_assert(static_cast<std::size_t>(P::id) < kAllPaths.size(), "kPathFacts lacks this path");

 public:
  using Argument = typename P::template Argument<T>;

  /// Ready for every stream on return. Throws CapacityError if the path cannot hold the table.
  Table(const T* values, std::size_t size) : size_(size) {
    if (size == 0) throw std::invalid_argument("a table needs at least one entry");
    if (const auto limit = why_unsupported(size)) throw CapacityError(*limit);
    storage_ = std::make_unique<Storage>(size);
    update(values, nullptr);
    READPATH_CUDA(cudaStreamSynchronize(nullptr));
  }
  explicit Table(const std::vector<T>& values) : Table(values.data(), values.size()) {}

  static std::optional<std::string> why_unsupported(std::size_t size) {
    return readpath::why_unsupported(P::id, sizeof(T), size, P::narrow(device_limits()));
  }

  /// Replaces all size() entries, for kernels launched later on `stream`.
  void update(const T* host_values, cudaStream_t stream) {
    storage_->write(host_values, cudaMemcpyHostToDevice, stream);
  }
  /// Param and Registers have to wait for the stream here, as their tables travel from the host.
  void update_from_device(const T* device_values, cudaStream_t stream) {
    storage_->write(device_values, cudaMemcpyDeviceToDevice, stream);
  }

  /// Pass this to the kernel. Throws std::logic_error for a second staged table in one statement,
  /// as it would overwrite the first: lay_out() places several.
  decltype(auto) argument(detail::StartOfShared&& start = {}) const {
    if (shared_bytes() != 0) start.claim_for(this);
    return argument(0);
  }

  /// A staged table starts `shared_offset` bytes into the block's dynamic shared memory.
  decltype(auto) argument(std::size_t shared_offset) const {
    if (shared_offset % 16 != 0) {
      throw std::invalid_argument("a table's offset in shared memory must be a multiple of 16");
    }
    return storage_->argument(shared_offset);
  }

  /// The dynamic shared memory to launch with: a multiple of 16, and 0 unless the path uses any.
  std::size_t shared_bytes() const { return shared_bytes_for(P::id, sizeof(T), size_); }
  std::size_t size() const { return size_; }

 private:
  using Storage = typename P::template Storage<T>;

  std::size_t size_;
  std::unique_ptr<Storage> storage_;
};

/// For a kernel with several tables: the dynamic shared memory to launch with, and then each
/// table's argument. The first `own_bytes` of that memory are left to the kernel.
///
///   const auto [shared_bytes, first, second] = readpath::lay_out(0, sines, gains);
///   mix<<<grid, block, shared_bytes>>>(first, second, out);
template <class... Tables>
std::tuple<std::size_t, typename Tables::Argument...> lay_out(std::size_t own_bytes,
                                                              const Tables&... tables) {
  std::size_t end = (own_bytes + 15) / 16 * 16;
  const auto place = [&end](const auto& table) {
    end += table.shared_bytes();
    return table.argument(end - table.shared_bytes());
  };
  return {(end + ... + tables.shared_bytes()), place(tables)...};  // braces keep the order
}

}  // namespace readpath
