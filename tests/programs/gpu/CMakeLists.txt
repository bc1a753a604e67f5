if(NOT READPATH_HAS_CUPTI)
  return()
endif()

add_executable(planted_readpath planted_main.cpp)
target_link_libraries(planted_readpath PRIVATE readpath_program_commands)
readpath_target_defaults(planted_readpath)

# PTX alone: it is quick to build, and the driver compiles it for any GPU.
add_executable(try_subject subject.cu)
set_target_properties(try_subject PROPERTIES CUDA_ARCHITECTURES 75-virtual)
target_link_libraries(try_subject PRIVATE readpath_table ${CMAKE_DL_LIBS})
readpath_target_defaults(try_subject)

foreach(build IN ITEMS original edited)
  add_executable(check_${build} check_subject.cu)
  set_target_properties(check_${build} PROPERTIES CUDA_ARCHITECTURES 75-virtual)
  target_compile_definitions(check_${build} PRIVATE EDITED=$<STREQUAL:${build},edited>)
  readpath_target_defaults(check_${build})
endforeach()

if(NOT READPATH_TEST_PYTHON)
  readpath_skipped_test(gpu.try gpu "needs Python 3")
  return()
endif()
foreach(name IN ITEMS Advice Proof WholeRun Programs Faults Sanitizer)
  add_test(NAME gpu.try.${name} COMMAND ${READPATH_TEST_PYTHON} -B -m unittest -v try_test.${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(gpu.try.${name} PROPERTIES
    LABELS gpu RUN_SERIAL ON SKIP_REGULAR_EXPRESSION "OK \\(skipped="
    ENVIRONMENT "READPATH=$<TARGET_FILE:readpath>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
add_test(NAME gpu.check COMMAND ${READPATH_TEST_PYTHON} -B -m unittest -v check_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(gpu.check PROPERTIES
  LABELS gpu RUN_SERIAL ON SKIP_REGULAR_EXPRESSION "OK \\(skipped="
  ENVIRONMENT "READPATH=$<TARGET_FILE:readpath>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
