readpath_optimize_lightly(CXX)
readpath_library(readpath_system)
readpath_cold_units(readpath_system top)
target_link_libraries(readpath_system PUBLIC readpath_model)

file(RELATIVE_PATH checkout_from_bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR})
set_source_files_properties(resources.cpp PROPERTIES COMPILE_DEFINITIONS
  "READPATH_CHECKOUT=\"${PROJECT_SOURCE_DIR}\";READPATH_CHECKOUT_FROM_BIN=\"${checkout_from_bin}\"")
