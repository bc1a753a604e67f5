readpath_test_program(analysis_tests LABEL cpu LIBRARIES readpath_analysis)
target_include_directories(analysis_tests PRIVATE ${PROJECT_SOURCE_DIR})  # for private headers

find_file(READPATH_BENCHMARK_COMPARE compare.py NO_DEFAULT_PATH
  PATHS /usr/share/benchmark /usr/local/share/googlebenchmark/tools ${benchmark_SOURCE_DIR}/tools
  DOC "Google Benchmark's compare.py")
set_source_files_properties(google_compare_test.cpp PROPERTIES
  COMPILE_DEFINITIONS READPATH_BENCHMARK_COMPARE="${READPATH_BENCHMARK_COMPARE}")
