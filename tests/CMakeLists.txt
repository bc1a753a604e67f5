include(GoogleTest)

# A test that shows as skipped, with the reason as its output.
function(readpath_skipped_test name label reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION "^Skipped")
endfunction()

# One GoogleTest program of the sources in the current folder. Those named *_property_test.cpp
# may include "property.hpp", and are left out where RapidCheck is absent.
function(readpath_test_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
  file(GLOB properties *_property_test.cpp)
  if(properties AND TARGET rapidcheck)
    list(APPEND arg_LIBRARIES rapidcheck)
  elseif(properties)
    list(REMOVE_ITEM sources ${properties})
    readpath_skipped_test(${target}.properties ${arg_LABEL} "RapidCheck is not installed")
  endif()
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE
    ${arg_LIBRARIES} GTest::gtest_main GTest::gmock)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE READPATH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)  # builds twice as fast
  readpath_target_defaults(${target})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${arg_LABEL})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS folders)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
