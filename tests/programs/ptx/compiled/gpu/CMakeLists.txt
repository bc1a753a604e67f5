readpath_test_program(ptx_gpu_tests LABEL gpu LIBRARIES readpath_ptx CUDA::toolkit ${CMAKE_DL_LIBS})
readpath_use_traps(ptx_gpu_tests)

if(NOT READPATH_TEST_PYTHON)
  readpath_skipped_test(gpu.ncu_section gpu "needs Python 3")
  return()
endif()
add_executable(constant_faults tools/constant_faults.cu)
readpath_target_defaults(constant_faults)
add_test(NAME gpu.ncu_section
  COMMAND ${READPATH_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/ncu_section.py -v)
set_tests_properties(gpu.ncu_section PROPERTIES LABELS gpu RUN_SERIAL ON
  SKIP_REGULAR_EXPRESSION "OK \\(skipped=" ENVIRONMENT CONSTANT_FAULTS=$<TARGET_FILE:constant_faults>)
