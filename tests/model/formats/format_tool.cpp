// Without arguments, prints the sample run. With a trace file, prints its indices.
#include <iostream>

#include <readpath/model/errors.hpp>
#include <readpath/model/result_file.hpp>
#include <readpath/model/trace_file.hpp>

#include "model/results/sample_run.hpp"

int main(int argc, char** argv) {
  try {
    if (argc == 1) {
      readpath::Run run = readpath::sample_run();
      run.context.tried.text = run.context.witness.text = "{}";
      run.cases[0].waits_for_host = true;
      std::cout << readpath::to_json(run);
      return readpath::kExitDone;
    }
    const readpath::TraceFile file = readpath::load_trace(argv[1], {});
    for (std::int64_t i = 0; i < file.indices; ++i) {
      std::cout << file.trace[i / readpath::kWarpSize][i % readpath::kWarpSize] << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return readpath::kExitBadInput;
  }
}
