#include <readpath/bench/suites.hpp>
#include <readpath/cli/program.hpp>

#include "program_commands/check.hpp"
#include "program_commands/scan.hpp"
#include "program_commands/try.hpp"

int main(int argc, char** argv) {
  readpath::Program program{readpath::built_in_suites(), readpath::compile_probes()};
  program.optional_suites = readpath::optional_suites();
  program.declared_launches = readpath::declared_launches;
  program.more_commands = {readpath::cli::scan_command(),
                           readpath::cli::try_command({argv, argv + argc}),
                           readpath::cli::check_command({argv, argv + argc})};
  return readpath::run_program(argc, argv, program);
}
