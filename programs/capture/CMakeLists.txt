file(GLOB format_sources CONFIGURE_DEPENDS format/*.cpp)
add_library(readpath_capture_format STATIC ${format_sources})
target_include_directories(readpath_capture_format PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(readpath_capture_format PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(readpath_capture_format PROPERTIES POSITION_INDEPENDENT_CODE ON)
readpath_target_defaults(readpath_capture_format)
# Every captured byte passes through these two, whatever the build type.
set_source_files_properties(format/checksum.cpp inject/memory_copy.cpp PROPERTIES
  COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)
readpath_unite(readpath_capture_format)
if(NOT READPATH_HAS_CUPTI)
  return()
endif()

# Loaded into the user's program. It has the same place beside bin/ in a build and once installed.
file(GLOB_RECURSE inject_sources CONFIGURE_DEPENDS inject/*.cpp)
add_library(readpath_capture MODULE ${inject_sources})
set_target_properties(readpath_capture PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/readpath)
target_link_libraries(readpath_capture PRIVATE readpath_capture_format ${CMAKE_DL_LIBS})
target_include_directories(readpath_capture PRIVATE ${PROJECT_SOURCE_DIR}/model/include)
target_include_directories(readpath_capture SYSTEM PRIVATE
  ${CUDAToolkit_INCLUDE_DIRS} ${READPATH_CUPTI_INCLUDE_DIR})
target_compile_definitions(readpath_capture PRIVATE
  READPATH_CUPTI_FILE="${READPATH_CUPTI_LIBRARY}"
  READPATH_CUPTI_SONAME="libcupti.so.${CUDAToolkit_VERSION_MAJOR}")
target_link_options(readpath_capture PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/inject/exports.map)
readpath_target_defaults(readpath_capture)
readpath_unite(readpath_capture)

# The program may have loaded an older C++ library, as Python from conda does.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ READPATH_HAS_STATIC_LIBSTDCXX)
if(READPATH_HAS_STATIC_LIBSTDCXX)
  target_link_options(readpath_capture PRIVATE -static-libstdc++)
endif()
if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS readpath_capture LIBRARY DESTINATION lib/readpath)
endif()
