#include "try.hpp"

#include <chrono>

#include <fmt/format.h>
#include <unistd.h>

#include <readpath/model/result_file.hpp>

#include "files/shareable.hpp"
#include "programs/capture/format/folder.hpp"
#include "programs/check/observer.hpp"
#include "programs/output/checked/checked.hpp"
#include "programs/output/tried/tried.hpp"
#include "programs/plan/launches/pages_needed.hpp"
#include "programs/plan/trials/case_names.hpp"
#include "programs/python/environment.hpp"
#include "programs/replay/isolated.hpp"
#include "system/interrupt.hpp"
#include "system/private_folder.hpp"
#include "system/process.hpp"
#include "terminal/streams.hpp"
#include "try_options.hpp"

namespace readpath::cli {
namespace {

constexpr std::chrono::seconds kLongWork{15};  // after which progress goes to a log too

SuiteInfo try_suite() {
  return {.name = programs::kTrySuite,
          .title = "A program's own kernels",
          .description =
              "Captured launches of each kernel, as it is written and with its tables moved.",
          .controls = {programs::kMachineCode}};
}

void shorten_paths(programs::Record& record) {
  for (programs::KernelRecord& kernel : record.kernels) {
    for (programs::TableRecord& table : kernel.tables) {
      for (programs::LineReads& line : table.loads) line.file = shareable_path(line.file);
      if (table.past_end) table.past_end->file = shareable_path(table.past_end->file);
      table.trace = shareable_path(table.trace);
    }
    for (programs::CopyRecord& copy : kernel.copies) copy.file = shareable_path(copy.file);
  }
}

class TryCommand {
 public:
  TryCommand(std::vector<std::string> words, TryParts parts)
      : words_(std::move(words)), parts_(std::move(parts)) {}

  TryOptions options;

  int execute() {
    options.read(words_);
    const Interrupt interrupt(2);  // one stops the program, and the next all, in good order
    std::optional<PrivateFolder> made;
    if (options.replay) open_kept(*options.replay);
    programs::Inquiry& inquiry = options.inquiry;
    inquiry.folder = options.replay ? *options.replay : made.emplace(options.keep).path().string();
    programs::CodeShelf shelf(inquiry.folder);
    const programs::Bench bench = parts_.bench(inquiry.measuring.device);
    std::optional<programs::Judgement> judgement;
    try {
      machine_ = describe_isolated(bench);  // in a child: no context is held while the program runs
      if (made && !is_interrupted()) capture_program(shelf, bench, *made);
      if (!is_interrupted()) judgement = judge(shelf, bench);
    } catch (const std::exception&) {
      if (!is_interrupted()) throw;
    }
    return judgement && !is_interrupted() ? finish(*judgement)
                                          : kExitAfterSignal + Interrupt::signal();
  }

 private:
  bool is_interrupted() const { return Interrupt::requests() > requests_for_program_; }

  void open_kept(const std::string& folder) try {
    capture_ = capture::open_capture(folder);
    if (const auto file = capture::witness_file(folder); exists(file)) {
      witness_ = saved_witness(programs::witness_in({capture::read_file(file)}, file));
    }
  } catch (const std::runtime_error& error) {
    throw InputError(error.what());
  }

  void capture_program(programs::CodeShelf& shelf, const programs::Bench& bench,
                       PrivateFolder& folder) {
    programs::LaunchChooser chooser(
        options.limits,
        [&](const capture::Message& launch) {
          return shelf.inspect(launch, options.inquiry.wishes);
        },
        [&](const capture::Kernel& kernel, const capture::Message& reach) {
          return programs::pages_needed(kernel, reach, shelf, bench);
        },
        [&](std::uint64_t memory) { remove(capture::memory_file(folder.path(), memory)); });
    std::optional<programs::Observer> observer;
    if (options.out || options.keep) observer.emplace(folder.path());
    std::vector<std::string> settings = programs::python_settings();
    settings.push_back(fmt::format("{}=1", capture::kLaunchesVariable));
    const capture::Recorded ended =
        capture::record({options.program, folder.path(), options.owns_output(), options.seconds,
                         parts_.library(), settings},
                        [&](const capture::Message& message) {
                          if (observer) observer->hear(message);
                          return chooser.answer(message);
                        });
    requests_for_program_ = std::min(ended.requests, 1);
    capture_ = chooser.capture();
    capture_.program = std::filesystem::path(options.program[0]).filename();
    capture_.program_exit = ended.status;
    capture_.stopped = ended.stopped;
    capture::seal(folder.path(), capture_);
    if (observer)
      witness_ = programs::saved_witness({capture_.program, {observer->conclude(ended)}});
    if (options.keep) capture::write_file(capture::witness_file(folder.path()), witness_.text);
    if (options.keep) folder.keep();
  }

  programs::Judgement judge(programs::CodeShelf& shelf, const programs::Bench& bench) {
    programs::Inquiry& inquiry = options.inquiry;
    const auto began = std::chrono::steady_clock::now();
    inquiry.should_stop = [this] { return is_interrupted(); };
    inquiry.progress = [&, began](const std::string& kernel, std::size_t done, std::size_t all) {
      const bool is_long = std::chrono::steady_clock::now() - began > kLongWork && !options.json;
      if (is_long || isatty(STDERR_FILENO) != 0) {
        tell(fmt::format("trying {:.60} ({} of {})", kernel, done + 1, all));
      }
    };
    const auto source =
        programs::open_source(std::filesystem::current_path(), programs::built_at(capture_));
    return programs::judge(capture_, inquiry, shelf, bench, *source);
  }

  void save(Run run, programs::Record record) const {
    if (run.context.gpu.name.empty()) run.context = machine_.context;
    shorten_paths(record);
    run.context.command = shareable_command(words_);
    run.context.suites = {try_suite()};
    run.context.tried = saved_form(record);
    run.context.witness = witness_;
    save_run(run, options.out.value());
  }

  int finish(programs::Judgement& judgement) const {
    programs::Record& record = judgement.record;
    record.gpu = machine_.context.gpu.name;
    record.kept = options.keep || options.replay;
    const auto print = [&] {
      if (options.writes_to_output()) return;
      fmt::print("{}", options.json ? tried_json(record) : tried_text(record));
    };
    try {  // saving comes first, as a closed pipe kills the printing
      if (options.out) save(std::move(judgement.run), record);
      if (options.patch) write_atomically(*options.patch, record.diff);
    } catch (const InputError&) {
      print();
      throw;
    }
    print();
    if (record.has_failure()) return kExitFinding;
    const bool lacks_parser = options.patch && !record.missing_parser.empty();
    return record.judged_nothing() || lacks_parser ? kExitUnavailable : kExitDone;
  }

  std::vector<std::string> words_;
  TryParts parts_;
  Run machine_;
  capture::Capture capture_;
  JsonText witness_;
  int requests_for_program_ = 0;
};

}  // namespace

Command try_command(std::vector<std::string> words, TryParts parts) {
  const auto command = std::make_shared<TryCommand>(std::move(words), std::move(parts));
  return {"try", "Time a program's own kernels with their tables moved, and write the patch",
          command->options.declare(), [command] { return command->execute(); }};
}

}  // namespace readpath::cli
