#include "linkers.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "programs/capture/driver.hpp"

namespace readpath::capture {
namespace {

// The driver writes to the others, or they do not change the code.
constexpr std::array kOptionsOfCode = {CU_JIT_MAX_REGISTERS, CU_JIT_OPTIMIZATION_LEVEL,
                                       CU_JIT_TARGET, CU_JIT_CACHE_MODE,
                                       CU_JIT_GENERATE_DEBUG_INFO};

struct JitOptions {
  template <class Call>
  explicit JitOptions(const Call& call) {
    for (unsigned i = 0; i < call.numOptions; ++i) {
      if (std::ranges::count(kOptionsOfCode, call.options[i]) == 0) continue;
      names.push_back(call.options[i]);
      values.push_back(reinterpret_cast<std::uintptr_t>(call.optionValues[i]));
    }
  }

  unsigned count() const { return names.size(); }
  void** pointers() { return reinterpret_cast<void**>(values.data()); }

  std::vector<CUjit_option> names = {CU_JIT_GENERATE_LINE_INFO};
  std::vector<std::uintptr_t> values = {1};
};

}  // namespace

void Linkers::create(const cuLinkCreate_v2_params& call) {
  JitOptions options(call);
  CUlinkState second = nullptr;
  if (READPATH_DRIVER_FUNCTION(cuLinkCreate)(options.count(), options.names.data(),
                                             options.pointers(), &second) == CUDA_SUCCESS) {
    seconds_[*call.stateOut] = second;
  }
}

template <class Step>
void Linkers::repeat(CUlinkState state, Step step) {
  const auto found = seconds_.find(state);
  if (found != seconds_.end() && step(found->second) != CUDA_SUCCESS) destroy(state);
}

void Linkers::add(const cuLinkAddData_v2_params& call) {
  JitOptions options(call);
  repeat(call.state, [&](CUlinkState second) {
    return READPATH_DRIVER_FUNCTION(cuLinkAddData)(second, call.type, call.data, call.size,
                                                   call.name, options.count(), options.names.data(),
                                                   options.pointers());
  });
}

void Linkers::add(const cuLinkAddFile_v2_params& call) {
  JitOptions options(call);
  repeat(call.state, [&](CUlinkState second) {
    return READPATH_DRIVER_FUNCTION(cuLinkAddFile)(second, call.type, call.path, options.count(),
                                                   options.names.data(), options.pointers());
  });
}

void Linkers::complete(const cuLinkComplete_params& call) {
  repeat(call.state, [&](CUlinkState second) {
    void* code = nullptr;
    std::size_t bytes = 0;
    const CUresult result = READPATH_DRIVER_FUNCTION(cuLinkComplete)(second, &code, &bytes);
    if (result == CUDA_SUCCESS) {
      results_[Image(*call.cubinOut, true).id()] = std::make_shared<Image>(code, false);
    }
    return result;
  });
}

void Linkers::destroy(CUlinkState state) {
  if (const auto link = seconds_.extract(state)) {
    READPATH_DRIVER_FUNCTION(cuLinkDestroy)(link.mapped());
  }
}

std::shared_ptr<Image> Linkers::with_ptx(std::shared_ptr<Image> image) const {
  if (results_.empty() || !image->holder().empty()) return image;  // which spares its checksum
  const auto found = results_.find(image->id());
  return found != results_.end() ? found->second : image;
}

}  // namespace readpath::capture
