# traps.cu as nvcc, its debug mode and clang compile it. Only gpu/ needs a GPU.
if(NOT READPATH_CUDA)
  readpath_skipped_test(ptx.programs cpu "this build has no CUDA")
  readpath_skipped_test(ptx.gpu gpu "this build has no CUDA")
  return()
endif()

set(nvcc ${CMAKE_CUDA_COMPILER} -std=c++17)
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND nvcc -ccbin ${CMAKE_CUDA_HOST_COMPILER})
endif()
set(compile_nvcc ${nvcc} -arch=compute_75 -ptx -lineinfo)
set(compile_debug ${nvcc} -arch=compute_75 -ptx -G)
set(builds nvcc debug)
find_program(clang clang++ NO_CACHE)
if(clang)
  set(compile_clang ${clang} -w -x cuda --cuda-device-only -nocudainc -nocudalib
    --cuda-gpu-arch=sm_75 -Xclang -target-feature -Xclang +ptx70 -O2 -gline-directives-only -S)
  list(APPEND builds clang)
endif()

set(source ${CMAKE_CURRENT_SOURCE_DIR}/traps.cu)
foreach(build IN LISTS builds)
  add_custom_command(OUTPUT ${build}.ptx COMMAND ${compile_${build}} ${source} -o ${build}.ptx
    DEPENDS ${source} VERBATIM)
endforeach()
list(TRANSFORM builds APPEND .ptx OUTPUT_VARIABLE files)
add_custom_target(ptx_traps ALL DEPENDS ${files})

list(JOIN builds " " builds)
function(readpath_use_traps target)
  add_dependencies(${target} ptx_traps)
  target_compile_definitions(${target} PRIVATE TRAPS_BUILDS="${builds}"
    TRAPS_FOLDER="${traps_folder}" PTXAS="${CUDAToolkit_BIN_DIR}/ptxas")
endfunction()
set(traps_folder ${CMAKE_CURRENT_BINARY_DIR})

readpath_test_program(ptx_program_tests LABEL cpu LIBRARIES readpath_ptx)
readpath_use_traps(ptx_program_tests)

find_program(cuobjdump cuobjdump NO_CACHE HINTS ${CUDAToolkit_BIN_DIR} ${READPATH_DEPS}/bin)
find_program(nvdisasm nvdisasm NO_CACHE HINTS ${CUDAToolkit_BIN_DIR})
list(JOIN nvcc "' '" quoted)
target_compile_definitions(ptx_program_tests PRIVATE
  NVCC="'${quoted}'" CUOBJDUMP="${cuobjdump}" NVDISASM="${nvdisasm}")
if(cuobjdump)
  readpath_python_tests(ptx TRAPS=${traps_folder} NVCC=${CMAKE_CUDA_COMPILER}
    CCBIN=${CMAKE_CUDA_HOST_COMPILER} READPATH_CUOBJDUMP=${cuobjdump})
else()
  readpath_skipped_test(ptx.binaries cpu "needs cuobjdump")
endif()
add_subdirectory(gpu)
