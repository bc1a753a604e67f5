readpath_library(readpath_analysis)
file(GLOB part_sources CONFIGURE_DEPENDS advice/*.cpp claims/*.cpp report/*.cpp)
target_sources(readpath_analysis PRIVATE ${part_sources})
target_include_directories(readpath_analysis PRIVATE .)
target_link_libraries(readpath_analysis
  PUBLIC readpath_model
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(readpath_analysis PRIVATE -Wno-restrict)  # false alarms on "a" + string
endif()
