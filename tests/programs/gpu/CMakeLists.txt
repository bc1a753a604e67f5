if(NOT READPATH_HAS_CUPTI)
  return()
endif()

add_executable(planted_readpath planted_main.cpp)
target_link_libraries(planted_readpath PRIVATE readpath_program_commands)
readpath_target_defaults(planted_readpath)

add_executable(replay_gpu_tests addresses_test.cpp)
target_link_libraries(replay_gpu_tests PRIVATE readpath_programs GTest::gtest_main)
readpath_target_defaults(replay_gpu_tests)
add_test(NAME gpu.replay.Addresses COMMAND replay_gpu_tests)
set_tests_properties(gpu.replay.Addresses PROPERTIES
  LABELS gpu RUN_SERIAL ON SKIP_REGULAR_EXPRESSION SKIPPED)

# PTX alone: it is quick to build, and the driver compiles it for any GPU.
add_executable(try_subject subject.cu)
set_target_properties(try_subject PROPERTIES CUDA_ARCHITECTURES 75-virtual)
target_link_libraries(try_subject PRIVATE readpath_table ${CMAKE_DL_LIBS})
readpath_target_defaults(try_subject)

add_executable(replay_subject replay_subject.cu)
set_target_properties(replay_subject PROPERTIES CUDA_ARCHITECTURES "75-virtual;90-virtual")
target_link_libraries(replay_subject PRIVATE readpath_table ${CMAKE_DL_LIBS})
readpath_target_defaults(replay_subject)

add_executable(graph_subject graph_subject.cu)
set_target_properties(graph_subject PROPERTIES CUDA_ARCHITECTURES 75-virtual)
target_link_libraries(graph_subject PRIVATE readpath_table)
readpath_target_defaults(graph_subject)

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
function(add_program_test name selection)
  add_test(NAME gpu.${name} COMMAND ${READPATH_TEST_PYTHON} -B -m unittest -v ${selection}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(gpu.${name} PROPERTIES
    LABELS gpu RUN_SERIAL ON SKIP_REGULAR_EXPRESSION "OK \\(skipped="
    ENVIRONMENT "READPATH=$<TARGET_FILE:readpath>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endfunction()
foreach(name IN ITEMS Advice Proof WholeRun Programs Faults Sanitizer)
  add_program_test(try.${name} try_test.${name})
endforeach()
add_program_test(builds.MachineCode builds_test.MachineCode)
foreach(name IN ITEMS CuPy Numba Triton TorchCompile Jax)
  add_program_test(python.${name} python_test.${name})
endforeach()
foreach(name IN ITEMS LargePrograms AsLaunched Linked)
  add_program_test(replay.${name} replay_test.${name})
endforeach()
add_program_test(try.Copies copies_test.Copies)
add_program_test(try.Held held_test.Held)
add_program_test(try.SmallTables small_tables_test.SmallTables)
add_program_test(graphs graphs_test.Graphs)
add_program_test(check check_test)
