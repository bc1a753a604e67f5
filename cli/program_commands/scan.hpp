#pragma once

#include <readpath/cli/command.hpp>

namespace readpath::cli {

Command scan_command();

}  // namespace readpath::cli
