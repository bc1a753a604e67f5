// Tests that need a GPU, and show as skipped without one:
//
//   using Staging = readpath::GpuTest;
//   TEST_F(Staging, FillsSharedMemory) { ... }
#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

/// For a test body, or for the SetUp of another fixture.
#define READPATH_SKIP_WITHOUT_GPU()                                                \
  do {                                                                             \
    int readpath_devices = 0;                                                      \
    const cudaError_t readpath_status = cudaGetDeviceCount(&readpath_devices);     \
    if (readpath_status != cudaSuccess || readpath_devices == 0) {                 \
      GTEST_SKIP() << "needs a GPU (" << cudaGetErrorName(readpath_status) << ")"; \
    }                                                                              \
  } while (false)

namespace readpath {

class GpuTest : public ::testing::Test {
 protected:
  void SetUp() override { READPATH_SKIP_WITHOUT_GPU(); }
};

}  // namespace readpath
