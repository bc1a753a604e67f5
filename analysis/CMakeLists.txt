readpath_optimize_lightly(CXX)
readpath_library(readpath_analysis)
readpath_cold_units(readpath_analysis advise claims compare findings json report show validate)
target_link_libraries(readpath_analysis
  PUBLIC readpath_model
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
