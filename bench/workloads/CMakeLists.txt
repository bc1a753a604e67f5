# nvcc's -O is for host code alone. Here that only sets cases up, and -O3 is slow to compile.
string(REGEX REPLACE "-O[23]" -O1 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
foreach(kind RANGE 9)
  configure_file(alternatives_unit.cu.in alternatives_unit_${kind}.cu @ONLY)
  list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/alternatives_unit_${kind}.cu)
endforeach()

add_library(readpath_workloads OBJECT ${sources})
target_include_directories(readpath_workloads PRIVATE . ../include)
target_link_libraries(readpath_workloads PRIVATE readpath_measure)
readpath_target_defaults(readpath_workloads)
target_sources(readpath_bench PRIVATE $<TARGET_OBJECTS:readpath_workloads>)
