# A library of its own, so that a user's benchmark does not link it.
readpath_library(readpath_tryout)
readpath_cold_units(readpath_tryout json top wording)
target_link_libraries(readpath_tryout
  PUBLIC readpath_scan readpath_capture_format
  PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(readpath_tryout PRIVATE ..)
