#include "missing_ptx.hpp"

#include <array>
#include <string_view>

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

// Numba tags each name with its options, encoded: _ZN8__main__4toneB2v1B96cw51cXTLSUwv1sCUt9W...
bool is_numbas(std::string_view kernel) {
  const std::size_t tag = kernel.find("cw51c");
  return tag != kernel.npos && kernel.starts_with("_ZN") && kernel.rfind('B', tag) != kernel.npos;
}

}  // namespace

capture::Obstacle why_no_ptx(const std::string& kernel, const std::string& holder) {
  using capture::Obstacle;
  for (const auto& [file_start, name] : kVendorLibraries) {
    if (holder.starts_with(file_start)) return {Obstacle::library_code, name};
  }
  if (!holder.empty()) return {Obstacle::no_ptx};
  return {is_numbas(kernel) ? Obstacle::numba_code : Obstacle::loaded_code};
}

}  // namespace readpath::programs
