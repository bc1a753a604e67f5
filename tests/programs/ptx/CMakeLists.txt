readpath_test_program(ptx_tests LABEL cpu LIBRARIES readpath_ptx fmt::fmt)
readpath_python_tests(ptx)
readpath_test_folders()
