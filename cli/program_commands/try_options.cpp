#include "try_options.hpp"

#include <fstream>
#include <iomanip>

#include <readpath/model/numbers.hpp>
#include <readpath/model/output_file.hpp>
#include <readpath/model/vocabulary.hpp>

#include "model/cases/filter.hpp"

namespace readpath::cli {
namespace {

// `--patch app.cu` is an easy slip.
void require_no_other_file(const std::string& patch) {
  if (is_stream(patch)) return;
  std::string first_word;
  if (std::ifstream(patch) >> std::setw(8) >> first_word && first_word != "---" &&
      first_word != "diff") {
    throw InputError("--patch " + patch +
                     ": it holds something other than a diff; name a new file");
  }
}

}  // namespace

std::vector<Option> TryOptions::declare() {
  return {
      {"PROGRAM", "", "After --: the program to run, and its arguments", &program},
      {"--patch", "FILE", "Write the moves as a diff, for git apply or patch -p1", &patch},
      {"--out", "FILE", "Save the result, for check, show, compare and report", &out},
      {"--assume", "FACT",
       "Answer a question: TABLE=read-only, TABLE=one-stream, TABLE=output-varies or "
       "TABLE:entries=EXPRESSION; may be repeated",
       &assumptions_},
      {"--kernel", "RE", "Only kernels whose name, mangled or not, matches", &kernel_},
      {"--launch", "N", "Only each kernel's Nth launch (default: those that hold its time)",
       &launch_},
      {"--table", "NAME", "Only this table, as the output names it; may be repeated",
       &inquiry.wishes.tables},
      {"--path", "P,...", "Only these paths", CommaList{&paths_}},
      {"--seconds", "N", "Stop the program after so long, as Ctrl-C would", &seconds_},
      {"--budget", "SECONDS", "Start no further replay after so long (default 60)", &budget_},
      {"--keep", "DIR", "Keep the capture, and each table's indices, in this new folder", &keep},
      {"--replay", "DIR", "Try a kept capture, and run no program", &replay},
      {"--max-kernels", "N", "Try at most so many kernels, by their time (default 16)",
       &max_kernels_},
      {"--max-bytes", "SIZE", "Keep at most so much of the GPU's memory (default 4GiB)",
       &max_bytes_},
      gpu_.device_option("The GPU to replay on, as CUDA numbers them (default 0)"),
      gpu_.counters_option("Hardware counters for --out (default: auto with it, else off)"),
      {"--json", "", "Print JSON; the program's output goes to standard error", &json}};
}

void TryOptions::read(const std::vector<std::string>& words) {
  constexpr double kMostSeconds = 1e7;
  // The parser would split an argument such as [a,b].
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end()) program.assign(dashes + 1, words.end());
  if (program.empty() == !replay) {
    throw InputError(replay
                         ? "--replay runs no program; give one or the other"
                         : "name a program after --, as in `try -- ./app`, or give --replay DIR");
  }
  if (replay && (keep || max_kernels_ || max_bytes_ || seconds_)) {
    throw InputError(
        "--replay captures nothing, so it takes no --keep, --seconds, --max-kernels or "
        "--max-bytes");
  }
  if (kernel_) inquiry.wishes.kernel = compile_filter(*kernel_);
  if (launch_) inquiry.launch = limits.launch = parse_integer(*launch_, "--launch", 1, INT64_MAX);
  if (max_kernels_) limits.kernels = parse_integer(*max_kernels_, "--max-kernels", 1, 10'000);
  if (max_bytes_) limits.bytes = parse_size(*max_bytes_, "--max-bytes");
  if (seconds_) seconds = parse_real(*seconds_, "--seconds", 0.01, kMostSeconds);
  if (budget_) inquiry.seconds = parse_real(*budget_, "--budget", 0, kMostSeconds);
  for (const std::string& text : assumptions_) {
    inquiry.assumptions.push_back(programs::parse_assumption(text));
  }
  read_paths();
  inquiry.measuring = gpu_.measuring(out ? CounterMode::automatic : CounterMode::off);
  inquiry.saves_traces = keep.has_value();
  check_outputs();
}

void TryOptions::read_paths() {
  std::vector<Path>& paths = inquiry.wishes.paths;
  std::vector<std::string> names;
  std::ranges::transform(paths, std::back_inserter(names), [](Path path) { return name_of(path); });
  std::set<Path> chosen;
  for (const std::string& name : paths_) chosen.insert(paths[parse_choice(name, names, "path")]);
  if (!chosen.empty()) paths.assign(chosen.begin(), chosen.end());
}

void TryOptions::check_outputs() const {
  int on_output = json ? 1 : 0;
  for (const std::optional<std::string>& file : {out, patch}) {
    if (!file) continue;
    require_writable(*file);
    on_output += is_standard_output(*file) ? 1 : 0;
  }
  if (patch) require_no_other_file(*patch);
  if (on_output > 1) throw InputError("--json, --out and --patch cannot share standard output");
  if (out && patch && !is_stream(*out) &&
      std::filesystem::weakly_canonical(std::filesystem::absolute(*out)) ==
          std::filesystem::weakly_canonical(std::filesystem::absolute(*patch))) {
    throw InputError("--out and --patch name the same file");
  }
}

bool TryOptions::writes_to_output() const {
  return (out && is_standard_output(*out)) || (patch && is_standard_output(*patch));
}

}  // namespace readpath::cli
