#include "missing_ptx.hpp"

#include <array>
#include <string_view>

#include "programs/ptx/binaries/mangling.hpp"

namespace readpath::programs {
namespace {

struct VendorLibrary {
  std::string_view file_start;
  const char* name;
};

constexpr std::array<VendorLibrary, 11> kVendorLibraries = {{{"libtorch_cuda", "PyTorch"},
                                                             {"libcublas", "cuBLAS"},
                                                             {"libcudnn", "cuDNN"},
                                                             {"libcufft", "cuFFT"},
                                                             {"libcurand", "cuRAND"},
                                                             {"libcusolver", "cuSOLVER"},
                                                             {"libcusparse", "cuSPARSE"},
                                                             {"libnccl", "NCCL"},
                                                             {"libnpp", "NPP"},
                                                             {"libnvinfer", "TensorRT"},
                                                             {"libnvjpeg", "nvJPEG"}}};

}  // namespace

capture::Obstacle why_no_ptx(const std::string& kernel, const std::string& holder) {
  using capture::Obstacle;
  for (const auto& [file_start, name] : kVendorLibraries) {
    if (holder.starts_with(file_start)) return {Obstacle::library_code, name};
  }
  if (!holder.empty()) return {Obstacle::no_ptx};
  return {ptx::is_numbas(kernel) ? Obstacle::numba_code : Obstacle::loaded_code};
}

}  // namespace readpath::programs
