readpath_optimize_lightly(CXX)
readpath_library(readpath_analysis)
file(GLOB part_sources CONFIGURE_DEPENDS advice/*.cpp claims/*.cpp report/*.cpp)
target_sources(readpath_analysis PRIVATE ${part_sources})
target_include_directories(readpath_analysis PRIVATE .)
target_link_libraries(readpath_analysis
  PUBLIC readpath_model
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
