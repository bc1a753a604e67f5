#pragma once

#include "try.hpp"

namespace readpath::cli {

/// `words` is the command line, which --out records. It needs a GPU for the same parts as `try`.
Command check_command(std::vector<std::string> words, TryParts parts = {});

}  // namespace readpath::cli
