# Patches are applied to sources/, which nvcc then compiles. No GPU is needed.
if(NOT READPATH_CUDA)
  readpath_skipped_test(patch cpu "this build has no CUDA")
  return()
endif()

add_executable(patch_driver driver.cpp)
target_link_libraries(patch_driver PRIVATE readpath_programs nlohmann_json::nlohmann_json)
readpath_target_defaults(patch_driver)
readpath_python_tests(patch PATCH_DRIVER=$<TARGET_FILE:patch_driver> NVCC=${CMAKE_CUDA_COMPILER}
  CCBIN=${CMAKE_CUDA_HOST_COMPILER})
