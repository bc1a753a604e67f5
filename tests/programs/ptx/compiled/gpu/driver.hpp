// The CUDA driver, opened at run time so that the test starts, and is skipped, without one.
#pragma once

#include <stdexcept>
#include <string>

#include <cuda.h>
#include <dlfcn.h>

namespace readpath::ptx {

inline void* driver() {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  return library;
}

// The second step lets cuda.h turn cuMemAlloc into cuMemAlloc_v2.
#define DRIVER_SYMBOL(name) reinterpret_cast<decltype(&(name))>(dlsym(driver(), #name))
#define DRIVER(name) DRIVER_SYMBOL(name)
#define CALL(name, ...) check_driver(DRIVER(name)(__VA_ARGS__), #name)

inline void check_driver(CUresult result, const std::string& call) {
  if (result == CUDA_SUCCESS) return;
  const char* error = "an unknown error";
  DRIVER(cuGetErrorName)(result, &error);
  throw std::runtime_error(call + ": " + error);
}

}  // namespace readpath::ptx
