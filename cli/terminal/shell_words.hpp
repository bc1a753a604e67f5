#pragma once

#include <string>
#include <vector>

namespace readpath::cli {

/// A command line that a POSIX shell splits into `words` again.
std::string shell_line(const std::vector<std::string>& words);

/// The words of a line that shell_line made.
std::vector<std::string> words_of_line(const std::string& line);

}  // namespace readpath::cli
