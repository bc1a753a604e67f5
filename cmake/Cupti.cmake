# Sets READPATH_HAS_CUPTI. The library is opened at run time, so the program starts without it.
set(READPATH_HAS_CUPTI OFF)
if(READPATH_CUDA AND READPATH_CUPTI)
  set(toolkit_roots ${CUDAToolkit_LIBRARY_ROOT} ${CUDAToolkit_BIN_DIR}/..)
  find_path(READPATH_CUPTI_INCLUDE_DIR cupti_range_profiler.h
    HINTS ${CUDAToolkit_INCLUDE_DIRS} ${toolkit_roots} PATH_SUFFIXES extras/CUPTI/include
    NO_DEFAULT_PATH)
  find_library(READPATH_CUPTI_LIBRARY NAMES libcupti.so.${CUDAToolkit_VERSION_MAJOR}
    HINTS ${CUDAToolkit_LIBRARY_DIR} ${toolkit_roots} PATH_SUFFIXES extras/CUPTI/lib64 lib64 lib)
  if(READPATH_CUPTI_INCLUDE_DIR AND READPATH_CUPTI_LIBRARY)
    set(READPATH_HAS_CUPTI ON)
  else()
    message(STATUS "No CUPTI range profiler in this toolkit: building without hardware counters")
  endif()
endif()
