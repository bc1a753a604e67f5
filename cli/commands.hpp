// One function, and one file, for each command.
#pragma once

#include <readpath/cli/command.hpp>

namespace readpath::cli {

Command show_command();
Command compare_command();

}  // namespace readpath::cli
