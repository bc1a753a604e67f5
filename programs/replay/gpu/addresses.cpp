#include "addresses.hpp"

#include <algorithm>

#include <sys/mman.h>

#include "harness/gpu/device.hpp"
#include "programs/capture/driver.hpp"

namespace readpath::programs {
namespace {

using capture::Range;

// The driver puts a smaller reservation where it likes.
constexpr std::uint64_t kReservationUnit = std::uint64_t{32} << 20;
// Below this it uses the same addresses in every process, and they must be left to it.
constexpr std::uint64_t kDriversOwn = std::uint64_t{1} << 42;

std::vector<Range> allocations_in_units(const capture::MemoryImage& memory, std::uint64_t unit) {
  capture::Ranges ranges;
  for (const capture::Block& block : memory.blocks) {
    if (block.kind != capture::BlockKind::allocation) continue;
    ranges.add(capture::whole_pages({block.address, block.address + block.bytes}, unit));
  }
  return ranges.inside();
}

// The driver takes gigabytes of addresses as it starts, wherever they are free. With a page taken
// on either side, a range is too small for that. It must itself stay free: the driver would not
// notice that it was released.
void fence(const Range& range) {
  for (const std::uint64_t at : {range.begin, range.end}) {
    static_cast<void>(mmap(reinterpret_cast<void*>(at),  // NOLINT(performance-no-int-to-ptr)
                           1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0));
  }
}

// The driver takes the address as a hint.
bool reserve(const Range& range) {
  CUdeviceptr got = 0;
  const CUresult result =
      READPATH_DRIVER_FUNCTION(cuMemAddressReserve)(&got, range.bytes(), 0, range.begin, 0);
  if (result == CUDA_SUCCESS && got != range.begin)
    READPATH_DRIVER(cuMemAddressFree, got, range.bytes());
  return result == CUDA_SUCCESS && got == range.begin;
}

}  // namespace

std::vector<Range> occupy_addresses(const capture::MemoryImage& memory, int device) {
  std::vector<Range> wanted = allocations_in_units(memory, kReservationUnit);
  capture::Ranges surroundings;  // joined, so that no fence stands in another range
  for (const Range& range : wanted) {
    if (range.begin < kDriversOwn) continue;
    surroundings.add({range.begin - 2 * kReservationUnit, range.end + 2 * kReservationUnit});
  }
  std::ranges::for_each(surroundings.inside(), fence);
  // A context takes addresses of its own, and without randomization just those that it did before.
  select_device(device, [&wanted] { std::erase_if(wanted, reserve); });
  if (!std::ranges::all_of(wanted, reserve)) {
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
