#include "scan.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <memory>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/errors.hpp>
#include <readpath/model/text.hpp>

#include "files/saved_run.hpp"
#include "model/cases/filter.hpp"
#include "programs/output/scan/print.hpp"
#include "programs/scan/emit.hpp"
#include "programs/scan/inputs.hpp"
#include "terminal/streams.hpp"

namespace readpath::cli {
namespace {

struct ScanOptions {
  std::vector<std::string> files;
  std::optional<std::string> kernel, emit, from;
  bool json = false;
};

// 90 for "9.0".
int architecture_of(const Gpu& gpu) {
  return static_cast<int>(
      std::lround(10 * std::clamp(std::atof(gpu.compute_capability.c_str()), 0.0, 99.0)));
}

// One bad file among several is told of, and the others are still read. Returns whether all were.
bool read_inputs(const std::vector<std::string>& files, int gpu, scan::Scan& found) {
  for (const std::string& file : files) {
    try {
      read_input(file, gpu, found);
    } catch (const InputError& error) {
      if (files.size() == 1) throw;
      tell(error.what());
    }
  }
  if (found.inputs.empty()) throw InputError("none of the files could be scanned");
  return found.inputs.size() == files.size();
}

int scan_files(const ScanOptions& options) {
  const auto wanted = compile_filter(options.kernel.value_or(""));
  const SavedRun saved = open_run(options.from, Rows::skip);
  scan::Scan found{.gpu = saved.run.context.gpu.name, .origin = saved.origin()};
  const bool all_read = read_inputs(options.files, architecture_of(saved.run.context.gpu), found);
  if (options.kernel) {
    const std::size_t all = found.kernels.size();
    std::erase_if(found.kernels, [&](const scan::ScannedKernel& kernel) {
      return !wanted(kernel.name) && !wanted(kernel.demangled);
    });
    if (found.kernels.empty()) {
      throw InputError(
          fmt::format("--kernel '{}' matches none of {}", *options.kernel, counted(all, "kernel")));
    }
  }
  scan::find_costs(found, saved.run, saved.recorded ? "the recorded run" : saved.file.string());
  const std::size_t written = options.emit ? emit_moves(found, *options.emit) : 0;
  if (options.json) {
    scan::print_json(found, std::cout);
  } else {
    scan::print_text(found, options.kernel.has_value(), std::cout);
    if (options.emit) {
      std::cout << fmt::format("Wrote {} to {}; --json says why others were not made.\n",
                               counted(written, "move"), printable(*options.emit));
    }
  }
  return all_read ? kExitDone : kExitBadInput;
}

}  // namespace

Command scan_command() {
  const auto state = std::make_shared<ScanOptions>();
  return {
      "scan",
      "Find the tables in a compiled CUDA program, and what reading them costs",
      {{"FILE", "", "A program, library, object file, fat binary or .ptx", &state->files, true},
       {"--kernel", "RE", "Only kernels whose name matches, with all their loads", &state->kernel},
       {"--emit", "DIR", "Write each kernel's PTX with a table moved to another path",
        &state->emit},
       {"--from", "FILE|h100|h200",
        "Price with this run (default: the newest in ./runs, else the recorded one)", &state->from},
       {"--json", "", "Print JSON", &state->json}},
      [state] { return scan_files(*state); }};
}

}  // namespace readpath::cli
