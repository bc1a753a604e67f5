#include <readpath/bench/suites.hpp>
#include <readpath/cli/program.hpp>

int main(int argc, char** argv) {
  return readpath::run_program(argc, argv,
                               {readpath::built_in_suites(), readpath::compile_probes()});
}
