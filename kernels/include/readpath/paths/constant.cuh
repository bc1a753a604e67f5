#pragma once

#include <cstddef>
#include <mutex>
#include <set>
#include <stdexcept>
#include <string_view>

#include <readpath/cuda/device.hpp>
#include <readpath/paths/view.cuh>
#include <readpath/paths/words.cuh>

namespace readpath {
namespace detail {

template <std::size_t Capacity>
struct alignas(16) ConstantBytes {
  unsigned char bytes[Capacity];
};

template <class Tag, std::size_t Capacity>
__constant__ ConstantBytes<Capacity> constant_buffer;

template <class Tag>
constexpr bool is_in_unnamed_namespace() {
  constexpr std::string_view name = __PRETTY_FUNCTION__;
  for (const std::string_view spelling : {"<unnamed>", "{anonymous}", "(anonymous", "_GLOBAL__N"}) {
    if (name.find(spelling) != std::string_view::npos) return true;
  }
  return false;
}

/// The sole right to one constant buffer on the current device.
template <class Tag, std::size_t Capacity>
class ConstantLease {
 public:
  ConstantLease() {
    const std::lock_guard<std::mutex> lock(mutex());
    if (!leased_devices().insert(device_).second) {
      throw std::logic_error(
          "another live table already uses this Constant<Tag> on this device; give each table "
          "its own tag");
    }
  }
  ConstantLease(const ConstantLease&) = delete;
  ConstantLease& operator=(const ConstantLease&) = delete;

  ~ConstantLease() {
    // The next owner must not overwrite a table that queued kernels have yet to read.
    int current = device_;
    READPATH_CUDA_NOTHROW(cudaGetDevice(&current));
    READPATH_CUDA_NOTHROW(cudaSetDevice(device_));
    READPATH_CUDA_NOTHROW(cudaDeviceSynchronize());
    READPATH_CUDA_NOTHROW(cudaSetDevice(current));
    const std::lock_guard<std::mutex> lock(mutex());
    leased_devices().erase(device_);
  }

 private:
  // Never destroyed, since a table with static lifetime may outlive them otherwise.
  static std::mutex& mutex() {
    static auto* mutex = new std::mutex;
    return *mutex;
  }
  static std::set<int>& leased_devices() {
    static auto* devices = new std::set<int>;
    return *devices;
  }

  int device_ = current_device();
};

}  // namespace detail

/// A __constant__ buffer of its own for each Tag. The capacities in one translation unit (in one
/// program, with -rdc) must add up to 64 KiB at most.
///
///   namespace { struct FilterTag; }
///   readpath::Table<float, readpath::Constant<FilterTag, 1024>> filter(weights);
template <class Tag, std::size_t Capacity = kConstantBytes>
struct Constant {
  static_assert(Capacity <= kConstantBytes, "constant memory holds at most 64 KiB");
  // With a shared tag, one unit's owner could fill another unit's copy of the buffer.
  static_assert(detail::is_in_unnamed_namespace<Tag>(),
                "declare the tag of a Constant in an unnamed namespace");

  static constexpr Path id = Path::constant;
  static constexpr Limits narrow(Limits device) {
    device.constant_bytes = Capacity;
    return device;
  }

  template <class T>
  struct Argument {
    using value_type = T;
    static constexpr Path path = id;

    __device__ auto open() const {
      return make_view<path>(detail::BankReader<T>{detail::constant_buffer<Tag, Capacity>.bytes});
    }
  };

  template <class T>
  class Storage {
   public:
    explicit Storage(std::size_t entries) : bytes_(entries * sizeof(T)) {}

    void write(const T* values, cudaMemcpyKind kind, cudaStream_t stream) {
      READPATH_CUDA(cudaMemcpyToSymbolAsync(detail::constant_buffer<Tag, Capacity>, values, bytes_,
                                            0, kind, stream));
    }
    Argument<T> argument(std::size_t /*shared_offset*/) const { return {}; }

   private:
    std::size_t bytes_;
    detail::ConstantLease<Tag, Capacity> lease_;
  };
};

}  // namespace readpath
