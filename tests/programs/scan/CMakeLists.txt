readpath_python_tests(scan)
