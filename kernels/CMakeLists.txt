add_library(readpath_table INTERFACE)
add_library(readpath::table ALIAS readpath_table)
target_include_directories(readpath_table INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(readpath_table INTERFACE cxx_std_17)
