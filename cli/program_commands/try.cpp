#include "try.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <readpath/analysis/document.hpp>
#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>
#include <readpath/model/result_file.hpp>

#include "model/cases/filter.hpp"
#include "options/gpu_options.hpp"
#include "programs/capture/format/folder.hpp"
#include "programs/capture/recording.hpp"
#include "programs/plan/reads.hpp"
#include "system/interrupt.hpp"
#include "system/private_folder.hpp"
#include "terminal/shell_words.hpp"
#include "terminal/streams.hpp"

namespace readpath::cli {
namespace {

constexpr double kLeastShareWithoutTables = 0.01;

SuiteInfo try_suite() {
  return {.name = kTrySuite,
          .title = "A program's own kernels",
          .description =
              "One captured launch of each kernel, as it is written and with its tables moved.",
          .controls = {kMachineCode}};
}

std::size_t text_columns() {
  return std::getenv("COLUMNS") != nullptr ? terminal_width()
                                           : std::min<std::size_t>(terminal_width(), 80);
}

class TryCommand {
 public:
  TryCommand(std::vector<std::string> words, Rewrite rewrite)
      : words_(std::move(words)), rewrite_(std::move(rewrite)) {}

  std::vector<Option> options() {
    return {
        {"PROGRAM", "", "After --: the program to run, and its arguments", &program_},
        {"--kernel", "RE", "Only kernels whose name, mangled or not, matches", &kernel_},
        {"--launch", "N", "Each kernel's Nth launch (default: its second, or a far larger one)",
         &launch_},
        {"--table", "NAME", "Only this table, as the output names it; may be repeated",
         &selectors_.wishes.tables},
        {"--path", "P,...", "Only these paths", CommaList{&paths_}},
        {"--keep", "DIR", "Keep the capture, and each table's indices, in this new folder", &keep_},
        {"--replay", "DIR", "Try a kept capture, and run no program", &replay_},
        {"--max-kernels", "N", "Capture at most so many kernels (default 16)", &max_kernels_},
        {"--max-bytes", "SIZE", "Capture at most so much memory (default 4GiB)", &max_bytes_},
        {"--out", "FILE", "Save the times as a run, for show, compare and report", &out_},
        gpu_.device_option("The GPU to replay on, as CUDA numbers them (default 0)"),
        gpu_.counters_option("Hardware counters for --out (default: auto with it, else off)"),
        {"--json", "", "Print JSON; the program's output goes to standard error", &json_}};
  }

  int execute() {
    read_options();
    const Interrupt interrupt;
    std::optional<PrivateFolder> made;
    if (replay_) open_kept();
    if (!replay_) folder_ = made.emplace(keep_).path();
    shelf_.emplace(folder_);
    find_gpu();
    if (made && Interrupt::signal() == 0) capture_program();
    if (keep_ && Interrupt::signal() == 0) made->keep();
    for (const capture::Kernel& kernel : capture_.kernels) {
      if (Interrupt::signal() == 0) try_kernel(kernel);
    }
    if (Interrupt::signal() != 0) return 128 + Interrupt::signal();
    return finish();
  }

 private:
  void read_options() {
    // The parser would split an argument such as [a,b].
    const auto dashes = std::ranges::find(words_, "--");
    if (dashes != words_.end()) program_.assign(dashes + 1, words_.end());
    if (program_.empty() == !replay_) {
      throw InputError(replay_
                           ? "--replay runs no program; give one or the other"
                           : "name a program after --, as in `try -- ./app`, or give --replay DIR");
    }
    if (replay_ && (keep_ || max_kernels_ || max_bytes_)) {
      throw InputError(
          "--replay captures nothing, so it takes no --keep, --max-kernels or --max-bytes");
    }
    if (kernel_) selectors_.kernel = compile_filter(*kernel_);
    if (launch_) limits_.launch = parse_integer(*launch_, "--launch", 1, INT64_MAX);
    if (max_kernels_) limits_.kernels = parse_integer(*max_kernels_, "--max-kernels", 1, 10'000);
    if (max_bytes_) limits_.bytes = parse_size(*max_bytes_, "--max-bytes");
    std::vector<Path>& paths = selectors_.wishes.paths;
    std::vector<std::string> names;
    std::ranges::transform(paths, std::back_inserter(names),
                           [](Path path) { return name_of(path); });
    std::set<Path> chosen;
    for (const std::string& name : paths_) chosen.insert(paths[parse_choice(name, names, "path")]);
    if (!chosen.empty()) paths.assign(chosen.begin(), chosen.end());
    measuring_ = gpu_.measuring(out_ ? CounterMode::automatic : CounterMode::off);
    if (out_) require_writable(*out_);
    if (json_ && saves_to_output())
      throw InputError("--json and --out cannot share standard output");
  }

  bool saves_to_output() const { return out_ && is_standard_output(*out_); }

  void open_kept() {
    folder_ = *replay_;
    try {
      capture_ = capture::open_capture(folder_);
    } catch (const std::runtime_error& error) {
      throw InputError(error.what());
    }
  }

  // In a child, so that this process holds no context while the program runs.
  void find_gpu() {
    const Ending ending =
        run_isolated([this](const BeginStep&) { return usable_gpu(measuring_.device); });
    if (!ending.result && Interrupt::signal() == 0) throw UnavailableError(ending.fault);
    report_.gpu = ending.result.value_or("");
  }

  void capture_program() {
    tryout::LaunchChooser chooser(
        limits_,
        [this](const capture::Message& launch) { return shelf_->inspect(launch, selectors_); },
        [this](std::uint64_t snapshot) { remove(capture::memory_file(folder_, snapshot)); });
    const int status = record({program_, folder_, json_ || saves_to_output()}, chooser);
    capture_ = chooser.capture();
    capture_.command = shell_line(program_);
    capture_.program_exit = status;
    for (const std::string& failure : chooser.failures()) {
      report_.notes.push_back(fmt::format("The capture met a fault: {}.", failure));
    }
    if (keep_) capture::seal(folder_, capture_);
  }

  void try_kernel(const capture::Kernel& captured) {
    if (!selectors_.wants_kernel(captured.name) || captured.reason == tryout::kNotSelected) return;
    const double share = captured.time_ns > 0 ? captured.time_ns / capture_.time_ns : -1;
    tryout::KernelReport report{.reason = captured.reason};
    if (captured.snapshot.id != 0) report = replay(captured, share);
    if (report.reason == tryout::kNotSelected) return;
    report.name = captured.name;
    report.launches = captured.launches;
    report.launch = captured.snapshot.launch;
    report.time_share = share;
    report_.kernels.push_back(std::move(report));
  }

  std::string why_not_replayed(const capture::Kernel& captured, const ptx::Kernel& kernel,
                               double share) const {
    if (limits_.launch != 0 && limits_.launch != captured.snapshot.launch) {
      return "the capture holds another launch than --launch asks for";
    }
    if (has_only_pointers(kernel) && share >= 0 && share < kLeastShareWithoutTables && !kernel_ &&
        selectors_.wishes.tables.empty()) {
      return "it declares no table, and has under 1% of the GPU time; --kernel tries it anyway";
    }
    return why_passed_over(kernel, selectors_);
  }

  // A step that ends its process is left out of the next attempt.
  tryout::KernelReport replay(const capture::Kernel& captured, double share) {
    const ModuleCode& code = shelf_->code(captured.ptx);
    const ptx::Kernel* kernel = code.find(captured.name);
    if (kernel == nullptr)
      throw InputError(folder_.string() + ": its PTX lacks a kernel that it names");
    tryout::KernelReport untried{.tables = tryout::describe_tables(code.module, *kernel),
                                 .reason = why_not_replayed(captured, *kernel, share)};
    if (!untried.reason.empty()) return untried;

    std::string name = tryout::plain_name(tryout::short_name(captured.name));
    while (!case_names_.insert(name).second) name += '_';
    if (isatty(STDERR_FILENO) != 0) tell("trying " + name);
    Experiment experiment{folder_,    captured,          code,    name, selectors_.wishes,
                          measuring_, keep_.has_value(), rewrite_};
    while (Interrupt::signal() == 0) {
      const Ending ending = run_isolated([&](const BeginStep& begin_step) {
        return pack(run_experiment(experiment, begin_step));
      });
      if (ending.result) return accept(tryout::unpack(*ending.result), captured);
      if (ending.step.empty() || !experiment.faults.try_emplace(ending.step, ending.fault).second) {
        untried.reason = "it cannot be replayed alone: " + ending.fault;
        break;
      }
    }
    return untried;
  }

  tryout::KernelReport accept(tryout::Tried tried, const capture::Kernel& captured) {
    tryout::append_run(run_, tried.run);
    if (!tried.run.cases.empty() &&
        std::ranges::any_of(captured.snapshot.blocks, &capture::Block::managed)) {
      tried.kernel.warnings.emplace_back(
          "Its managed memory was timed as if it were on the GPU already.");
    }
    return tried.kernel;
  }

  void add_notes() {
    std::vector<std::string>& notes = report_.notes;
    if (capture_.program_exit != 0) {
      notes.push_back(fmt::format("The program failed with status {}{}. Check that it runs alone.",
                                  capture_.program_exit,
                                  capture_.kernels.empty() ? " before it launched a kernel" : ""));
    } else if (capture_.kernels.empty()) {
      notes.emplace_back(
          "The program launched no kernel. Give it the arguments of a real run; a script must pass "
          "its environment on.");
    } else if (run_.cases.empty()) {
      notes.emplace_back("No table was tried. `readpath scan` lists those that a program has.");
    }
  }

  int finish() {
    report_.program_exit = capture_.program_exit;
    if (report_.kernels.empty() && !capture_.kernels.empty() && capture_.program_exit == 0) {
      throw InputError(
          fmt::format("--kernel and --table match none of {} launched; `readpath scan` "
                      "lists the names",
                      counted(capture_.kernels.size(), "kernel")));
    }
    add_notes();
    run_.context.command = shell_line(words_);
    run_.context.suites = {try_suite()};
    run_.context.tried = conclusions_of(report_);
    const auto print = [this] {
      if (saves_to_output()) return;
      fmt::print("{}", json_ ? report_json(report_) : report_text(report_, text_columns()));
    };
    try {  // saving comes first, as a closed pipe kills the printing
      if (out_ && !run_.cases.empty()) save_run(run_, *out_);
    } catch (const InputError&) {
      print();
      throw;
    }
    print();
    if (out_ && run_.cases.empty()) tell("nothing was timed, so " + *out_ + " was not written");
    if (shelf_->lacked_tool()) return kExitUnavailable;
    return report_.has_failure() ? kExitFinding : kExitDone;
  }

  std::vector<std::string> words_;
  Rewrite rewrite_;

  std::vector<std::string> program_, paths_;
  std::optional<std::string> kernel_, launch_, keep_, replay_, max_kernels_, max_bytes_, out_;
  GpuOptions gpu_;
  bool json_ = false;

  Selectors selectors_;
  tryout::CaptureLimits limits_;
  MeasureOptions measuring_;
  std::filesystem::path folder_;
  std::optional<CodeShelf> shelf_;
  capture::Capture capture_;
  std::set<std::string> case_names_;
  tryout::Report report_;
  Run run_;
};

}  // namespace

Command try_command(std::vector<std::string> words, Rewrite rewrite) {
  const auto command = std::make_shared<TryCommand>(std::move(words), std::move(rewrite));
  return {"try", "Time a program's own kernels with their tables on every path", command->options(),
          [command] { return command->execute(); }};
}

}  // namespace readpath::cli
