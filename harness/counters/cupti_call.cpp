#include "cupti_call.hpp"

#include <array>

#include <fmt/format.h>
#include <unistd.h>

#include "system/cupti_library.hpp"

namespace readpath {

std::optional<std::string> cure_for(CUptiResult result, bool is_root) {
  switch (result) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
      return fmt::format(
          "this user may not read GPU counters (ERR_NVGPUCTRPERM); {}, or load the host's nvidia "
          "module with NVreg_RestrictProfilingToAdminUsers=0",
          is_root ? "root lacks CAP_SYS_ADMIN here: start the container with --cap-add SYS_ADMIN"
                  : "run as root (in a container, with --cap-add SYS_ADMIN)");
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
    case CUPTI_ERROR_HARDWARE_BUSY:
      return "another profiler holds the GPU's counters; stop it (ncu, nsys or DCGM) and run again";
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
      return "this is a virtual GPU; only the hypervisor's administrator can enable profiling for "
             "it, or pass a whole GPU through";
    case CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED:
      return "confidential computing hides the GPU's counters; use a GPU that has it off";
    case CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED:
      return "this is a MIG instance, whose counters cannot be read; use a whole GPU";
    case CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED:
      return "counters cannot be read under this WSL; use Windows 11 with a current driver, and "
             "allow them under Developer in the NVIDIA Control Panel";
    default:
      return std::nullopt;
  }
}

// CUPTI opens two more libraries by bare name, which finds them only on the loader's path, or once
// they are loaded.
const SharedLibrary& cupti_with_counters() {
  const SharedLibrary& cupti = cupti_library();
  [[maybe_unused]] static const std::array beside_it = {
      SharedLibrary{(cupti.folder() / "libnvperf_host.so").c_str()},
      SharedLibrary{(cupti.folder() / "libnvperf_target.so").c_str()}};
  return cupti;
}

void check_cupti(CUptiResult result, const char* call) {
  if (result == CUPTI_SUCCESS) return;
  if (const auto cure = cure_for(result, geteuid() == 0)) throw UnavailableError(*cure);
  const char* text = "unknown error";
  READPATH_CUPTI_FUNCTION(cuptiGetResultString)(result, &text);
  throw UnavailableError(fmt::format(
      "{} failed with {} ({}); check that ncu can profile this GPU, and that the driver is no "
      "older than the toolkit",
      call, text, static_cast<int>(result)));
}

}  // namespace readpath
