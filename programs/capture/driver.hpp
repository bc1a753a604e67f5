// Calls to the CUDA driver, which is opened at run time so that readpath starts without one.
#pragma once

#include <stdexcept>
#include <string>

#include <cuda.h>
#include <dlfcn.h>

// cuda.h turns many names into versioned ones, so the name is expanded before it is quoted.
#define READPATH_QUOTED(name) #name

/// The function itself, for a call whose failure is an answer.
#define READPATH_DRIVER_FUNCTION(name)                                               \
  [] {                                                                               \
    static auto* const found =                                                       \
        ::readpath::capture::driver_function<decltype(name)>(READPATH_QUOTED(name)); \
    return found;                                                                    \
  }()

/// READPATH_DRIVER(cuMemFree, address) throws DriverError if the call fails.
#define READPATH_DRIVER(name, ...) \
  ::readpath::capture::check_driver(READPATH_DRIVER_FUNCTION(name)(__VA_ARGS__), #name)

namespace readpath::capture {

class DriverError : public std::runtime_error {
 public:
  DriverError(CUresult code, const std::string& what) : std::runtime_error(what), code_(code) {}

  CUresult code() const { return code_; }

 private:
  CUresult code_;
};

template <class Function>
Function* driver_function(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* address = driver == nullptr ? nullptr : dlsym(driver, name);
  if (address == nullptr) {
    throw DriverError(CUDA_ERROR_NOT_SUPPORTED,
                      std::string("the driver lacks ") + name + "; try needs 555 or later");
  }
  return reinterpret_cast<Function*>(address);
}

inline void check_driver(CUresult result, const char* call) {
  if (result == CUDA_SUCCESS) return;
  const char* text = nullptr;
  READPATH_DRIVER_FUNCTION(cuGetErrorString)(result, &text);
  throw DriverError(result, std::string(call) + " failed: " + (text != nullptr ? text : "unknown"));
}

}  // namespace readpath::capture
