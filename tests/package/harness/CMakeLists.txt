cmake_minimum_required(VERSION 3.25)
project(harness_user LANGUAGES CXX CUDA)

set(READPATH_HARNESS ON)
include(../get_readpath.cmake)

add_executable(harness_user harness_user.cu)
target_link_libraries(harness_user PRIVATE readpath::harness)
