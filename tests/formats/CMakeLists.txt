# Checks our files against other programs: a schema validator, compare.py and NumPy.
add_executable(format_tool format_tool.cpp)
target_link_libraries(format_tool PRIVATE readpath_model)
readpath_target_defaults(format_tool)

find_package(Python3 COMPONENTS Interpreter)
find_file(READPATH_COMPARE_PY compare.py PATH_SUFFIXES share/benchmark share/googlebenchmark/tools)
foreach(name IN ITEMS Schema GoogleCompare NumPy)
  if(NOT Python3_FOUND)
    readpath_skipped_test(Formats.${name} cpu "Python 3 is not installed")
    continue()
  endif()
  add_test(NAME Formats.${name}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_formats.py -v ${name})
  set_tests_properties(Formats.${name} PROPERTIES
    LABELS cpu SKIP_REGULAR_EXPRESSION "\nOK \\(skipped="
    ENVIRONMENT "FORMAT_TOOL=$<TARGET_FILE:format_tool>;COMPARE_PY=${READPATH_COMPARE_PY}")
endforeach()
