readpath_optimize_lightly(CXX)
# The commands about a user's program are apart, so that a user's benchmark does not link them.
file(GLOB program_commands CONFIGURE_DEPENDS program_commands/*.cpp)
readpath_library(readpath_cli EXCLUDE ^main ^program_commands/)
readpath_cold_units(readpath_cli commands files options plans terminal top)
target_link_libraries(readpath_cli PUBLIC readpath_analysis readpath_measure readpath_system readpath_tried readpath_checked
  PRIVATE fmt::fmt CLI11::CLI11)
target_compile_definitions(readpath_cli PRIVATE READPATH_VERSION="${PROJECT_VERSION}")

add_library(readpath_program_commands STATIC ${program_commands})
target_link_libraries(readpath_program_commands PUBLIC readpath_cli readpath_programs)
target_compile_definitions(readpath_program_commands PRIVATE READPATH_VERSION="${PROJECT_VERSION}")
target_include_directories(readpath_program_commands PRIVATE .)
readpath_target_defaults(readpath_program_commands)
readpath_share_precompiled(readpath_program_commands)
readpath_unite(readpath_program_commands)

# An object of its own, since cmake/Install.cmake links the program a second time.
add_library(readpath_main OBJECT main.cpp)
target_link_libraries(readpath_main PUBLIC readpath_program_commands readpath_bench)
readpath_target_defaults(readpath_main)

add_executable(readpath)
target_link_libraries(readpath PRIVATE readpath_main)
