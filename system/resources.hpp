// Where the files that ship with the program are, such as plots/ and results/.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace readpath {

/// Finds, say, "results/h100.json": under PREFIX/share/readpath when the program is in PREFIX/bin,
/// else in the checkout that it was built from.
std::optional<std::filesystem::path> find_resource(const std::filesystem::path& relative);

/// The Python that runs those scripts: $READPATH_PYTHON, the checkout's own, or python3.
std::string find_python();

}  // namespace readpath
