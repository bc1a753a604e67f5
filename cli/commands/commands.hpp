// One function, and one file, for each command.
#pragma once

#include <string>
#include <vector>

#include <readpath/cli/command.hpp>
#include <readpath/cli/program.hpp>

namespace readpath::cli {

/// `program` must outlive the command. `words` is the command line, which the run records.
Command run_command(const Program& program, std::vector<std::string> words);
Command list_command(const Program& program);
Command show_command();
Command compare_command();
Command report_command();
Command advise_command(const Program& program);
Command validate_command(const Program& program, const std::vector<std::string>& words);
Command claims_command();

}  // namespace readpath::cli
