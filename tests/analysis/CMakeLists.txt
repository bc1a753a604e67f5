readpath_test_program(analysis_tests LABEL cpu
  FOLDERS advise claims compare cost_model findings ranking report show validate
  LIBRARIES readpath_cli nlohmann_json::nlohmann_json)
target_include_directories(analysis_tests PRIVATE ${PROJECT_SOURCE_DIR}/analysis)
readpath_test_folders()

find_file(READPATH_BENCHMARK_COMPARE compare.py NO_DEFAULT_PATH
  PATHS /usr/share/benchmark /usr/local/share/googlebenchmark/tools ${benchmark_SOURCE_DIR}/tools
        ${READPATH_DEPS}/usr/share/benchmark
  DOC "Google Benchmark's compare.py")
set_source_files_properties(compare/google_compare_test.cpp PROPERTIES
  COMPILE_DEFINITIONS READPATH_BENCHMARK_COMPARE="${READPATH_BENCHMARK_COMPARE}")
