cmake_minimum_required(VERSION 3.25)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()
project(crc32 LANGUAGES CXX CUDA)

if(NOT TARGET readpath::harness)
  find_package(readpath REQUIRED COMPONENTS harness)
endif()

add_executable(crc32 crc32.cu)
target_link_libraries(crc32 PRIVATE readpath::harness)
