// What makes the GPU libraries of a Python program keep their PTX.
#pragma once

#include <string>
#include <vector>

namespace readpath::programs {

/// NAME=VALUE, for the program's environment. One of them puts startup/ first on PYTHONPATH.
std::vector<std::string> python_settings();

}  // namespace readpath::programs
