cmake_minimum_required(VERSION 3.25)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()
project(dequantize LANGUAGES CXX CUDA)

if(NOT TARGET readpath::harness)
  find_package(readpath REQUIRED COMPONENTS harness)
endif()

add_executable(dequantize dequantize.cu)
target_link_libraries(dequantize PRIVATE readpath::harness)
