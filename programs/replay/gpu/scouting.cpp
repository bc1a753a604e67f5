#include "scouting.hpp"

#include "loaded_kernel.hpp"
#include "programs/ptx/survey/scout.hpp"

namespace readpath::programs {
namespace {

using capture::kPageBytes;
using capture::Range;

static_assert(kPageBytes == std::uint64_t{1} << ptx::kLog2PageBytes);

constexpr double kSecondsToLoad = 300;
constexpr double kSecondsToRun = 20;  // it may wait for a flag that is not there
// A pointer that is read from an absent page is null.
constexpr Range kNearNull = {0, std::uint64_t{4} << 30};

}  // namespace

std::vector<Range> scout_on_gpu(const Subject& subject, const std::vector<Range>& untaken,
                                int device, const BeginStep& begin_step) {
  begin_step("", kSecondsToLoad);
  const Memory memory(subject, device);
  const DeviceBuffer<std::uint8_t> states(ptx::kPages);
  const DeviceBuffer<char> stand_ins(2 * ptx::kStandInBytes);
  READPATH_CUDA(cudaMemset(states.data(), ptx::kPagePresent, states.bytes()));
  READPATH_CUDA(cudaMemset(stand_ins.data(), 0, stand_ins.bytes()));
  const auto mark = [&](const Range& range, ptx::PageState state) {
    const Range pages = whole_pages(range);
    READPATH_CUDA(
        cudaMemset(states.data() + pages.begin / kPageBytes, state, pages.bytes() / kPageBytes));
  };
  const ptx::ScoutBuffers buffers{address_of(states.data()), address_of(stand_ins.data()),
                                  address_of(stand_ins.data()) + ptx::kStandInBytes};
  const LoadedKernel scout(subject, memory, {scout_code(subject.module, subject.kernel, buffers)},
                           true);
  mark(kNearNull, ptx::kPageAbsent);
  for (const Range& range : untaken) mark(range, ptx::kPageAbsent);
  memory.restore(scout.places());
  begin_step("", kSecondsToRun);
  scout.launch(nullptr);
  READPATH_CUDA(cudaDeviceSynchronize());

  capture::Ranges wanted;
  for (const Range& range : untaken) {
    const Range pages = whole_pages(range);
    std::vector<std::uint8_t> seen(pages.bytes() / kPageBytes);
    READPATH_CUDA(cudaMemcpy(seen.data(), states.data() + pages.begin / kPageBytes, seen.size(),
                             cudaMemcpyDeviceToHost));
    for (std::uint64_t i = 0; i < seen.size(); ++i) {
      const std::uint64_t page = pages.begin + i * kPageBytes;
      if (seen[i] == ptx::kPageWanted) wanted.add({page, page + kPageBytes});
    }
  }
  return wanted.inside();
}

}  // namespace readpath::programs
