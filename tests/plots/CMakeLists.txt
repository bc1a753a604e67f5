readpath_python_tests(plots)  # defined in ../cli, whose helpers these share
