#include "environment.hpp"

#include <cstdlib>

#include "system/resources.hpp"

namespace readpath::programs {

std::vector<std::string> python_settings() {
  // It is part of the key of CuPy's cache, so other runs get the code that they always got.
  std::vector<std::string> settings = {"CUPY_COMPILE_WITH_PTX=1"};
  if (const auto startup = find_resource("programs/python/startup")) {
    std::string setting = "PYTHONPATH=" + startup->string();
    const char* own = std::getenv("PYTHONPATH");
    // An empty entry would stand for the working folder.
    if (own != nullptr && *own != '\0') setting.append(":").append(own);
    settings.push_back(std::move(setting));
  }
  return settings;
}

}  // namespace readpath::programs
