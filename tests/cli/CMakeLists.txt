readpath_python_tests(cli)
