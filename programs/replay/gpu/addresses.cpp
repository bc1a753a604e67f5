#include "addresses.hpp"

#include <functional>
#include <utility>

#include <sys/mman.h>

#include "harness/gpu/device.hpp"
#include "programs/capture/driver.hpp"

namespace readpath::programs {
namespace {

using capture::Range;

// The driver puts a smaller reservation where it likes.
constexpr std::uint64_t kReservationUnit = std::uint64_t{32} << 20;

std::vector<Range> allocations_in_units(const capture::MemoryImage& memory, std::uint64_t unit) {
  capture::Ranges ranges;
  for (const capture::Block& block : memory.blocks) {
    if (block.kind != capture::BlockKind::allocation) continue;
    ranges.add(capture::whole_pages({block.address, block.address + block.bytes}, unit));
  }
  return ranges.inside();
}

// Keeps a range from the driver, which takes gigabytes of addresses as it starts, until it is ours.
class Claim {
 public:
  explicit Claim(const Range& range) : range_(range) { hold(); }

  // The driver takes the address as a hint.
  bool reserve() {
    if (std::exchange(held_, false)) munmap(start(), range_.bytes());
    CUdeviceptr got = 0;
    const CUresult result =
        READPATH_DRIVER_FUNCTION(cuMemAddressReserve)(&got, range_.bytes(), 0, range_.begin, 0);
    if (result == CUDA_SUCCESS && got == range_.begin) return true;
    if (result == CUDA_SUCCESS) READPATH_DRIVER(cuMemAddressFree, got, range_.bytes());
    hold();
    return false;
  }

 private:
  void* start() const {
    return reinterpret_cast<void*>(range_.begin);  // NOLINT(performance-no-int-to-ptr)
  }
  void hold() {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    held_ = mmap(start(), range_.bytes(), PROT_NONE, flags, -1, 0) == start();
  }

  Range range_;
  bool held_ = false;
};

}  // namespace

std::vector<Range> occupy_addresses(const capture::MemoryImage& memory, int device) {
  const std::vector<Range> wanted = allocations_in_units(memory, kReservationUnit);
  std::vector<Claim> claims(wanted.begin(), wanted.end());
  const auto reserve = [&claims] { std::erase_if(claims, std::mem_fn(&Claim::reserve)); };
  // A context takes addresses of its own, and without randomization just those that it did before.
  select_device(device, reserve);
  reserve();
  if (!claims.empty()) {
    throw std::runtime_error("the addresses that its memory had are taken; try again");
  }
  CUmemAllocationProp kind{.type = CU_MEM_ALLOCATION_TYPE_PINNED};
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  kind.location.id = device;
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  std::size_t page = 0;
  READPATH_DRIVER(cuMemGetAllocationGranularity, &page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);

  std::vector<Range> mapped = allocations_in_units(memory, page);
  for (const Range& range : mapped) {
    CUmemGenericAllocationHandle handle = 0;
    READPATH_DRIVER(cuMemCreate, &handle, range.bytes(), &kind, 0);
    READPATH_DRIVER(cuMemMap, range.begin, range.bytes(), 0, handle, 0);
    READPATH_DRIVER(cuMemSetAccess, range.begin, range.bytes(), &access, 1);
  }
  return mapped;
}

}  // namespace readpath::programs
