# A library of its own, as `show` and `report` need it, and no more of programs/.
readpath_library(readpath_tried)
readpath_cold_units(readpath_tried json top)
target_link_libraries(readpath_tried PUBLIC readpath_analysis PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(readpath_tried PRIVATE ${PROJECT_SOURCE_DIR}/analysis)
