readpath_library(readpath_cli EXCLUDE main.cpp)
target_link_libraries(readpath_cli PUBLIC readpath_model PRIVATE fmt::fmt CLI11::CLI11)
target_compile_definitions(readpath_cli PRIVATE READPATH_VERSION="${PROJECT_VERSION}")

add_executable(readpath main.cpp)
target_link_libraries(readpath PRIVATE readpath_cli)
readpath_target_defaults(readpath)
