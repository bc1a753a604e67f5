readpath_test_program(advise_tests LABEL cpu LIBRARIES readpath_cli nlohmann_json::nlohmann_json)
target_include_directories(advise_tests PRIVATE ${PROJECT_SOURCE_DIR})  # for private headers
