#pragma once

#include <readpath/cli/command.hpp>

#include "programs/replay/experiment.hpp"

namespace readpath::cli {

/// `words` is the command line, which --out records.
Command try_command(std::vector<std::string> words, Rewrite rewrite = ptx::rewrite);

}  // namespace readpath::cli
