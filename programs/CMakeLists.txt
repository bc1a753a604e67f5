readpath_optimize_lightly(CXX)
add_subdirectory(capture)
add_subdirectory(ptx)
add_subdirectory(output/tried)
add_subdirectory(output/checked)

# A user's benchmark does not link this.
set(left_out ^capture/format/ ^capture/inject/ ^ptx/ ^output/tried/ ^output/checked/)
if(READPATH_HAS_CUPTI)
  readpath_library(readpath_programs EXCLUDE ${left_out} /no_)
  target_link_libraries(readpath_programs PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(readpath_programs readpath_capture)
else()
  readpath_library(readpath_programs EXCLUDE ${left_out} /gpu/)
endif()
readpath_cold_units(readpath_programs capture check json output patch plan python scan)
target_link_libraries(readpath_programs
  PUBLIC readpath_analysis readpath_capture_format readpath_measure readpath_ptx readpath_tried
  PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(readpath_programs PRIVATE ../analysis)
