# A library of its own, as `show` and `report` need it, and no more of programs/.
readpath_library(readpath_checked)
readpath_cold_units(readpath_checked json top)
target_link_libraries(readpath_checked PUBLIC readpath_analysis PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(readpath_checked PRIVATE ${PROJECT_SOURCE_DIR}/analysis)
