cmake_minimum_required(VERSION 3.25)
project(readpath VERSION 0.1.0 DESCRIPTION "Where should a read-only table live on this GPU?"
        LANGUAGES CXX)

option(READPATH_CUDA "Build the commands that measure (needs a CUDA toolkit)" ON)
option(READPATH_CUPTI "Read hardware counters where the toolkit has CUPTI's range profiler" ON)
option(READPATH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(READPATH_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

include(Targets)
include(Dependencies)
if(READPATH_CUDA)
  include(Cuda)
endif()

add_subdirectory(kernels)
add_subdirectory(model)
add_subdirectory(analysis)
add_subdirectory(harness)
add_subdirectory(bench)
add_subdirectory(cli)

if(READPATH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
