// People attach result files and reports to bug reports, so these name no folder of their machine,
// and no argument of their program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <readpath/model/result.hpp>

namespace readpath::cli {

/// Relative to the working folder if it lies there, else its base name. A home folder is "~".
std::string shareable_path(const std::filesystem::path& path);

/// readpath's own command line, with its paths as above. Of a program that it runs, only the base
/// name is left.
std::string shareable_command(const std::vector<std::string>& words);

/// Does the same to the command and the messages of a run. That may come from any machine, so an
/// absolute path keeps only its base name.
void make_shareable(Run& run);

}  // namespace readpath::cli
