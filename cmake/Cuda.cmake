# Finds the toolkit, and settles READPATH_CUDA to ON or OFF. An outcome of AUTO is never cached,
# so a toolkit that is installed later is picked up.
if(NOT READPATH_CUDA)
  return()
endif()

if(CMAKE_CUDA_COMPILER)
  set(nvcc ${CMAKE_CUDA_COMPILER})
elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
  get_filename_component(nvcc "$ENV{CUDACXX}" PROGRAM PROGRAM_ARGS unused)
else()
  set(nvcc nvcc-NOTFOUND)
  find_program(nvcc nvcc NO_CACHE PATH_SUFFIXES bin
    HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT
    PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda)
  if(nvcc)
    set(CMAKE_CUDA_COMPILER ${nvcc})
  endif()
endif()

string(TOUPPER ${READPATH_CUDA} wanted)
if(NOT nvcc AND wanted STREQUAL AUTO)
  message(NOTICE "No CUDA toolkit was found, so only the commands that read results are built. "
                 "To measure, install one and put nvcc on PATH.")
  set(READPATH_CUDA OFF)
  return()
elseif(NOT nvcc)
  message(FATAL_ERROR "No CUDA toolkit was found: put nvcc on PATH, or set CUDACXX to it.")
endif()
set(READPATH_CUDA ON)

execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner)
if(banner MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS 12.1)
  message(FATAL_ERROR "${nvcc} is CUDA ${CMAKE_MATCH_1}, and measuring needs 12.1 or later. Set "
                      "CUDACXX to a newer nvcc, or pass -DREADPATH_CUDA=OFF to only read results.")
endif()

if(PROJECT_IS_TOP_LEVEL OR NOT CMAKE_CUDA_ARCHITECTURES)
  include(Architectures)
  readpath_choose_architectures(${nvcc})
endif()

# With CXX=g++-13, nvcc would still take the default g++, and with it another C++ library.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CXX_COMPILER MATCHES "/c\\+\\+$"
   AND NOT CMAKE_CUDA_HOST_COMPILER AND NOT CMAKE_CUDA_COMPILER_LOADED
   AND NOT DEFINED ENV{CUDAHOSTCXX})
  set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
