#include "resources.hpp"

#include <cstdlib>

namespace readpath {

namespace fs = std::filesystem;

std::optional<fs::path> find_resource(const fs::path& relative) {
  std::error_code error;
  const fs::path bin = fs::read_symlink("/proc/self/exe", error).parent_path();

  // The first that is readpath's serves everything, so that two versions are never mixed. The
  // checkout may have moved with its build folder; a user's own benchmark may be anywhere.
  const fs::path installed = bin.parent_path() / "share/readpath";
  const fs::path beside_build = (bin / READPATH_CHECKOUT_FROM_BIN).lexically_normal();
  const fs::path root = fs::exists(installed / "plots", error)             ? installed
                        : fs::exists(beside_build / "cli/main.cpp", error) ? beside_build
                                                                           : READPATH_CHECKOUT;
  if (!fs::exists(root / relative, error)) return std::nullopt;
  return root / relative;
}

std::string find_python() {
  const char* chosen = std::getenv("READPATH_PYTHON");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  return find_resource(".venv/bin/python").value_or("python3").string();
}

}  // namespace readpath
