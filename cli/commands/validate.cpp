#include <memory>

#include <fmt/format.h>

#include <readpath/analysis/document.hpp>
#include <readpath/analysis/validation.hpp>
#include <readpath/analysis/wording.hpp>
#include <readpath/model/result_file.hpp>
#include <readpath/model/text.hpp>

#include "commands.hpp"
#include "files/run_saver.hpp"
#include "files/saved_run.hpp"
#include "files/shareable.hpp"
#include "options/gpu_options.hpp"
#include "plans/kernel_check.hpp"
#include "plans/seeded_check.hpp"
#include "terminal/streams.hpp"

namespace readpath::cli {
namespace {

struct ValidateOptions {
  std::optional<std::string> from;
  std::optional<std::string> count;
  std::optional<std::string> seed;
  GpuOptions gpu;
  std::optional<std::string> out;
  std::optional<std::string> measured;
  bool kernels = false;
  std::optional<std::string> set;
  bool json = false;
};

void check_output(const std::string& out, const SavedRun& calibration) {
  std::error_code error;
  if (std::filesystem::equivalent(out, calibration.file, error)) {
    throw InputError("--out would overwrite the run that calibrates the model");
  }
  if (is_standard_output(out)) throw InputError("--out: the scores go to standard output");
  require_savable(out);
}

void require_same_gpu(const Run& measured, const SavedRun& calibration) {
  const std::string& gpu = measured.context.gpu.name;
  if (gpu == calibration.run.context.gpu.name) return;
  throw InputError(
      fmt::format("the tables were measured on {}, but {} is a run on {}; give "
                  "--from a run on the same kind of GPU",
                  gpu, calibration.file.string(), calibration.run.context.gpu.name));
}

int run_kernel_validation(const Program& program, const ValidateOptions& options,
                          const std::string& command) {
  if (options.count || options.seed) {
    throw InputError("--count and --seed choose tables, not kernels; drop them, or --kernels");
  }
  if (options.measured && (options.gpu.device || options.out)) {
    throw InputError("--measured scores a saved check; drop --device and --out");
  }
  Run measured = options.measured ? load_run(*options.measured, Rows::skip) : Run();
  const KernelCheck check = options.measured
                                ? KernelCheck(program, options.set, measured, *options.measured)
                                : KernelCheck(program, options.set);
  const SavedRun saved = open_run(options.from, Rows::skip);
  calibrate(saved.run, saved.file.string(), {{.entries = 1}});  // refuses a run that cannot serve

  bool failed = false;
  if (!options.measured) {
    if (options.out) check_output(*options.out, saved);
    measured = check.measure(program, options.gpu.measuring(CounterMode::off));
    measured.context.command = command;
    make_shareable(measured);
    if (options.out) save_run(measured, *options.out);
    failed = tell_failures(measured);
    if (failed && !measured.context.complete) return kExitFinding;
  }
  require_same_gpu(measured, saved);
  const auto launches = check.score(measured, options.measured.value_or("the measurement"), saved);
  if (options.json) {
    fmt::print("{}", launch_scores_json(launches, measured.context.gpu.name));
  } else {
    fmt::print("{}{}\n{}",
               terminal_prose("Real kernels, timed on " + describe_machine(measured.context)),
               terminal_prose("Predicted from " + saved.origin()), launch_scores_text(launches));
  }
  return !failed && launches_passed(launches) ? kExitDone : kExitFinding;
}

int run_validation(const Program& program, const ValidateOptions& options,
                   const std::string& command) {
  if (options.kernels) return run_kernel_validation(program, options, command);
  if (options.set) throw InputError("--set goes with --kernels");
  if (options.measured && (options.count || options.seed || options.gpu.device || options.out)) {
    throw InputError("--measured scores a saved check; drop --count, --seed, --device and --out");
  }
  Run measured = options.measured ? load_run(*options.measured) : Run();
  const SeededCheck check =
      options.measured ? SeededCheck::of(measured, *options.measured)
                       : SeededCheck{options.count.value_or("200"), options.seed.value_or("1")};
  const std::vector<SeededTable> tables = check.tables();
  std::vector<Access> accesses;
  accesses.reserve(tables.size());
  for (const SeededTable& table : tables) accesses.push_back(table.access);
  const SavedRun saved = open_run(options.from);
  const Hardware hardware = calibrate(saved.run, saved.file.string(), accesses);

  if (!options.measured) {
    if (options.out) check_output(*options.out, saved);
    measured = check.measure(program, tables, options.gpu.measuring(CounterMode::off));
    measured.context.command = command;
    make_shareable(measured);
    if (options.out) save_run(measured, *options.out);
    if (tell_failures(measured)) return kExitFinding;
  }
  const std::string& gpu = measured.context.gpu.name;
  require_same_gpu(measured, saved);
  const Validation validation = validate(tables, measured, hardware);
  if (options.json) {
    fmt::print("{}", validation_json(validation, gpu));
  } else {
    fmt::print(
        "{}{}\n{}",
        terminal_prose(fmt::format("{} of seed {}, measured on {}", counted(tables.size(), "table"),
                                   check.seed, describe_machine(measured.context))),
        terminal_prose("Predicted from " + saved.origin()), validation_text(validation));
  }
  return validation.passed() ? kExitDone : kExitFinding;
}

}  // namespace

Command validate_command(const Program& program, const std::vector<std::string>& words) {
  const auto state = std::make_shared<ValidateOptions>();
  return {
      "validate",
      "Check the predictions of advise against new tables measured on a GPU",
      {{"--from", "FILE|h100|h200",
        "The run that calibrates the model (default: the newest in ./runs, else the recorded one)",
        &state->from},
       {"--kernels", "", "Score the advice on real kernels, in place of tables in its own loop",
        &state->kernels},
       {"--set", "fitted|held_out", "Only the kernels of one set", &state->set},
       {"--count", "N", "How many tables (default 200)", &state->count},
       {"--seed", "N", "Which tables (default 1)", &state->seed},
       state->gpu.device_option(),
       {"--out", "FILE", "Save the measurements", &state->out},
       {"--measured", "FILE", "Score saved measurements, without a GPU", &state->measured},
       {"--json", "", "Print JSON, with every table or launch", &state->json}},
      [&program, state, command = shareable_command(words)] {
        return run_validation(program, *state, command);
      }};
}

}  // namespace readpath::cli
