#include "scan.hpp"

#include <algorithm>
#include <iostream>
#include <memory>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/errors.hpp>
#include <readpath/model/output_file.hpp>
#include <readpath/model/text.hpp>

#include "files/saved_run.hpp"
#include "model/cases/filter.hpp"
#include "programs/output/scan/print.hpp"
#include "programs/scan/baseline.hpp"
#include "programs/scan/emit.hpp"
#include "programs/scan/inputs.hpp"
#include "terminal/streams.hpp"

namespace readpath::cli {
namespace {

struct ScanOptions {
  std::vector<std::string> files;
  std::optional<std::string> kernel, emit, from, baseline, sarif;
  bool all = false, json = false;
};

// One bad file among several is told of, and the others are still read.
void read_inputs(const std::vector<std::string>& files, int gpu, scan::Scan& found) {
  for (const std::string& file : files) {
    try {
      read_input(file, gpu, found);
    } catch (const InputError& error) {
      if (files.size() == 1) throw;
      tell(found.errors.emplace_back(error.what()));
    }
  }
  if (found.inputs.empty()) throw InputError("none of the files could be scanned");
}

void check_sarif_file(const ScanOptions& options) {
  const std::string& sarif = *options.sarif;
  std::vector<std::string> read = options.files;
  for (const auto& file : {options.baseline, options.from}) {
    if (file) read.push_back(*file);
  }
  for (const std::string& file : read) {
    std::error_code absent;
    if (std::filesystem::equivalent(sarif, file, absent)) {
      throw InputError(fmt::format("--sarif '{}' would replace a file that scan reads", sarif));
    }
  }
  if (is_standard_output(sarif)) {
    throw InputError(fmt::format("--sarif '{}' would mix with what scan prints", sarif));
  }
  require_writable(sarif);
}

// A build that has lost its PTX has no findings, and must not pass for that.
void require_ptx(const scan::Scan& found) {
  if (std::ranges::any_of(found.kernels, [](const auto& one) { return one.module != nullptr; })) {
    return;
  }
  throw InputError(
      "--baseline has nothing to compare, as no kernel has PTX; without it, scan says how to add "
      "some");
}

int scan_files(const ScanOptions& options) {
  const auto wanted = compile_filter(options.kernel.value_or(""));
  std::optional<scan::Baseline> baseline;
  if (options.baseline) baseline.emplace(*options.baseline);
  if (options.sarif) check_sarif_file(options);
  const SavedRun saved = open_run(options.from, Rows::skip);
  scan::Scan found{.gpu = saved.run.context.gpu.name, .origin = saved.origin()};
  read_inputs(options.files, architecture_of(saved.run.context.gpu), found);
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
  if (!options.all) std::erase_if(found.findings, [](const auto& one) { return one.minor; });
  if (baseline) {
    require_ptx(found);
    baseline->compare(found);
  }
  if (options.sarif) write_atomically(*options.sarif, sarif_of(found, READPATH_VERSION));
  const std::size_t written = options.emit ? emit_moves(found, *options.emit) : 0;
  if (options.json) {
    scan::print_json(found, std::cout);
  } else {
    scan::print_text(found, options.all || options.kernel, std::cout);
    if (options.emit) {
      std::cout << fmt::format("Wrote {} to {}; --json says why others were not made.\n",
                               counted(written, "move"), printable(*options.emit));
    }
  }
  if (!found.errors.empty()) return kExitBadInput;
  return std::ranges::any_of(found.findings, &scan::Finding::is_new) ? kExitFinding : kExitDone;
}

}  // namespace

Command scan_command() {
  const auto state = std::make_shared<ScanOptions>();
  return {
      "scan",
      "Find the tables in a compiled CUDA program, and what reading them costs",
      {{"FILE", "", "A program, library, object file, fat binary or .ptx", &state->files, true},
       {"--kernel", "RE", "Only kernels whose name matches, with all their loads", &state->kernel},
       {"--all", "", "List every kernel with its loads, and the minor findings", &state->all},
       {"--emit", "DIR", "Write each kernel's PTX with a table moved to another path",
        &state->emit},
       {"--from", "FILE|h100|h200",
        "Price with this run (default: the newest in ./runs, else the recorded one)", &state->from},
       {"--baseline", "OLD.json", "Exit with 1 on a finding that this output of --json lacks",
        &state->baseline},
       {"--sarif", "FILE", "Also write the findings as SARIF 2.1.0", &state->sarif},
       {"--json", "", "Print JSON", &state->json}},
      [state] { return scan_files(*state); }};
}

}  // namespace readpath::cli
