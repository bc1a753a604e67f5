#include "check.hpp"

#include <chrono>
#include <thread>

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <readpath/model/errors.hpp>
#include <readpath/model/numbers.hpp>
#include <readpath/model/result_file.hpp>

#include "files/shareable.hpp"
#include "programs/check/comparison.hpp"
#include "programs/check/observer.hpp"
#include "programs/output/checked/checked.hpp"
#include "programs/output/tried/tried.hpp"
#include "programs/replay/isolated.hpp"
#include "system/interrupt.hpp"
#include "system/private_folder.hpp"
#include "system/process.hpp"
#include "terminal/streams.hpp"

namespace readpath::cli {
namespace {

struct CheckOptions {
  std::vector<std::string> program;
  std::optional<std::string> before, out, seconds;
  bool ignore_unseen = false, json = false;

  std::vector<Option> declare() {
    return {{"BEFORE", "", "The baseline: a result of `try --out` or `check --out`", &before},
            {"PROGRAM", "", "After --: the program to run, and its arguments", &program},
            {"--out", "FILE", "Run the program twice, and save that as a baseline", &out},
            {"--seconds", "N", "Stop the program after so long, as Ctrl-C would", &seconds},
            {"--ignore-unseen", "", "Judge by the output that was seen, though there may be more",
             &ignore_unseen},
            {"--json", "", "Print JSON; the program's output goes to standard error", &json}};
  }
};

// A program that takes its seed from the clock must get another one.
void wait_for_next_second() {
  constexpr std::chrono::milliseconds kLagOfTime{15};  // time() follows a coarser clock
  std::this_thread::sleep_until(
      std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) + kLagOfTime);
}

// What can be seen of a pipe on standard input without reading it.
struct PipeState {
  int waiting_bytes = 0;
  bool closed = false;

  bool operator==(const PipeState&) const = default;
};

PipeState state_of_input() {
  PipeState state;
  pollfd input{STDIN_FILENO, POLLRDHUP, 0};
  state.closed = poll(&input, 1, 0) > 0;
  ioctl(STDIN_FILENO, FIONREAD, &state.waiting_bytes);
  return state;
}

int exit_code_of(const programs::CheckRecord& checked) {
  if (checked.findings.empty()) return kExitDone;
  return checked.verdict() == programs::CheckVerdict::unproven ? kExitBadInput : kExitFinding;
}

class CheckCommand {
 public:
  CheckCommand(std::vector<std::string> words, TryParts parts)
      : words_(std::move(words)), parts_(std::move(parts)) {}

  CheckOptions options;

  int execute() {
    read_options();
    const Interrupt interrupt(2);  // one stops the program, and the next all, in good order
    try {
      if (options.out) describe_gpu();
      if (Interrupt::requests() > 0) return kExitAfterSignal + Interrupt::signal();
      observe();
      programs::CheckRecord checked = conclude();
      if ((options.out || checked.wants_another_run) && may_run_again()) {
        observe();
        if (Interrupt::requests() > 0) after_.runs.pop_back();  // it is no match for the first
        checked = conclude();
      }
      if (Interrupt::requests() <= 1) return finish(checked);
    } catch (const std::exception&) {
      if (Interrupt::requests() == 0) throw;
    }
    return kExitAfterSignal + Interrupt::signal();
  }

 private:
  void read_options() {
    constexpr double kMostSeconds = 1e7;
    const auto dashes = std::ranges::find(words_, "--");
    if (words_.end() - dashes < 2) {
      throw InputError("name a program after --, as in `check before.json -- ./app`");
    }
    // The parser cannot tell the baseline from the program, and would split an argument like [a,b].
    recording_.command.assign(dashes + 1, words_.end());
    CheckOptions own;
    parse_options({words_.begin() + 2, dashes}, own.declare());
    if (!own.program.empty()) throw InputError("give one baseline before --");
    if (!own.before && !options.out) {
      throw InputError(
          "name a baseline, as in `check before.json -- ./app`, or record one with --out");
    }
    if (options.seconds) {
      recording_.seconds = parse_real(*options.seconds, "--seconds", 0.01, kMostSeconds);
    }
    if (options.out) require_writable(*options.out);
    saves_to_output_ = options.out && is_standard_output(*options.out);
    if (saves_to_output_ && options.json) {
      throw InputError("--json and --out cannot share standard output");
    }
    recording_.output_to_errors = options.json || saves_to_output_;
    after_.program = std::filesystem::path(recording_.command[0]).filename();
    if (own.before) open_baseline(*own.before);
  }

  void open_baseline(const std::string& file) {
    std::error_code absent;
    if (options.out && std::filesystem::equivalent(file, *options.out, absent)) {
      throw InputError("--out names the baseline, which would be lost");
    }
    const Run run = load_run(file, Rows::skip);
    const bool is_tried = !run.context.tried.text.empty();
    if (run.context.witness.text.empty()) {
      throw InputError(fmt::format(
          "{} holds no digests of a program's output{}; record the original with `check --out`",
          file, is_tried ? ", as it or its capture is from version 0.2.0" : ""));
    }
    before_ = programs::witness_in(run.context.witness, file);
    if (is_tried) expectation_ = expectation_of(programs::record_in(run, file));
  }

  // It takes a context of its own, so a plain check does without.
  void describe_gpu() {
    if (!machine_) machine_ = describe_isolated(parts_.bench(0));
  }

  void observe() {
    try {
      recording_.library = parts_.library();
    } catch (const UnavailableError&) {
      describe_gpu();  // which may know why
      throw;
    }
    const PrivateFolder folder;
    recording_.folder = folder.path();
    programs::Observer observer(folder.path());
    const capture::Recorded ended = record(recording_, [&](const capture::Message& message) {
      observer.hear(message);
      return capture::Order{};
    });
    after_.runs.push_back(observer.conclude(ended));
    if (faults_.empty()) faults_ = observer.faults();
    // Without a GPU, the program is not to blame.
    if (after_.runs.back().gpu.empty() && Interrupt::requests() == 0) describe_gpu();
  }

  bool may_run_again() const {
    if (Interrupt::requests() > 0 || after_.runs[0].has_failed()) return false;
    // Other input would give other output, which would pass for the program's own variation.
    if (input_start_ < 0 && isatty(STDIN_FILENO) == 0 && state_of_input() != pipe_at_start_) {
      tell(after_.program +
           " is not run again, as a pipe gives its input only once; for a second run, use < FILE");
      return false;
    }
    if (!options.json)
      tell("running " + after_.program + " once more, to see whether it repeats itself");
    wait_for_next_second();
    if (input_start_ >= 0) lseek(STDIN_FILENO, input_start_, SEEK_SET);
    return Interrupt::requests() == 0;
  }

  programs::CheckRecord conclude() const {
    programs::CheckRecord checked =
        before_ ? compare_runs(*before_, after_, expectation_) : appraise_baseline(after_);
    checked.faults = faults_;
    std::erase_if(checked.findings, [&](const programs::CheckFinding& one) {
      return options.ignore_unseen && one.kind == programs::CheckFinding::partly_seen;
    });
    return checked;
  }

  int finish(const programs::CheckRecord& checked) {
    if (options.out) {  // first, as a closed pipe kills the printing
      Run& run = machine_.value();
      run.context.command = shareable_command(words_);
      run.context.complete = true;
      run.context.witness = saved_witness(after_);
      make_shareable(run);
      save_run(run, *options.out);
    }
    if (!saves_to_output_) {
      fmt::print("{}", options.json ? checked_json(checked) : checked_text(checked));
    } else if (!checked.findings.empty()) {
      tell(checked_sentences(checked).front());
    }
    return exit_code_of(checked);
  }

  std::vector<std::string> words_;
  TryParts parts_;
  capture::Recording recording_;
  bool saves_to_output_ = false;
  off_t input_start_ = lseek(STDIN_FILENO, 0, SEEK_CUR);  // of a file, which each run reads
  PipeState pipe_at_start_ = state_of_input();
  std::optional<Run> machine_;
  std::optional<programs::Witness> before_;
  programs::Expectation expectation_;
  programs::Witness after_;
  std::vector<std::string> faults_;
};

}  // namespace

Command check_command(std::vector<std::string> words, TryParts parts) {
  const auto command = std::make_shared<CheckCommand>(std::move(words), std::move(parts));
  return {"check", "Run a changed program, and compare its output and GPU time with a baseline",
          command->options.declare(), [command] { return command->execute(); }};
}

}  // namespace readpath::cli
