#include <algorithm>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>

#include "checked.hpp"

namespace readpath::programs {
namespace {

constexpr std::size_t kKernelsShown = 12;
constexpr int kAfterSignal = 128;

std::string duration_of(double ns) {
  if (ns >= 1e9) return format_figure(ns / 1e9) + " s";
  return ns >= 1e6 ? format_figure(ns / 1e6) + " ms" : format_figure(ns / 1e3) + " µs";
}

std::string counted_copies(std::uint64_t count) { return counted(count, "copy", "copies"); }

std::string cropped(const std::string& kernel) { return fmt::format("{:.100}", kernel); }

std::string copy_in_words(const CopyPlace& copy) {
  const std::string after = !copy.kernel.empty() ? "after `" + cropped(copy.kernel) + '`'
                            : copy.after_kernel  ? "after a graph"
                                                 : "before any kernel";
  std::string one = fmt::format(
      "{} {} ({}, {})", copy.managed ? "the managed allocation counted as copy" : "copy",
      with_commas(copy.number), format_size(static_cast<std::int64_t>(copy.bytes)), after);
  if (copy.among < 2) return one;
  return fmt::format("one or more of {} of the size of {}", counted_copies(copy.among), one);
}

std::string failure_in_words(const FailedCalls& failed) {
  return fmt::format(
      "{} failed with {}{}{}", failed.call, failed.error,
      failed.kernel.empty() ? "" : ", at or after a launch of `" + cropped(failed.kernel) + '`',
      failed.count > 1 ? fmt::format("; {} calls failed in all", with_commas(failed.count)) : "");
}

std::string finding_in_words(const CheckFinding& finding, const CheckRecord& checked) {
  const std::string copy = finding.copy ? copy_in_words(*finding.copy) : "";
  const std::string kernel = cropped(finding.kernel);
  switch (finding.kind) {
    case CheckFinding::failed_call:
      return "The program fails: " + failure_in_words(checked.failed) + '.';
    case CheckFinding::exit_status:
      return fmt::format(
          "The program fails: it exited with status {}{}.", checked.program_exit,
          checked.program_exit > kAfterSignal
              ? fmt::format(", as after signal {}", checked.program_exit - kAfterSignal)
              : "");
    case CheckFinding::other_bytes:
      return fmt::format("The output differs, first in {}{}.", copy,
                         checked.runs_before > 1 ? ", on which the baseline's two runs agreed"
                                                 : ", in the same way each time");
    case CheckFinding::erratic:
      return fmt::format(
          "The output differs, first in {}. It also differs from itself there, where the original "
          "repeated itself: look for a race.",
          copy);
    case CheckFinding::missing_copy:
      return fmt::format("The output differs: it lacks the baseline's {}.", copy);
    case CheckFinding::extra_copy:
      return fmt::format("The output differs: the baseline lacks {}.", copy);
    case CheckFinding::slower:
      return kernel.empty() ? "The program is slower, mostly by the copies that it adds."
                            : fmt::format("The program is slower, most of all in `{}`.", kernel);
    case CheckFinding::varies:
      return fmt::format(
          "Not proven: the program differs from the baseline and from itself in {}. {}", copy,
          checked.runs_before > 1
              ? "The original varies in other copies like it."
              : "To learn whether the original does too, record it with `readpath check --out`.");
    case CheckFinding::unconfirmed:
      return fmt::format(
          "Not proven: {} differs, and no second run told whether the program differs from itself.",
          copy);
    case CheckFinding::out_of_sight:
      return fmt::format(
          "Not proven: only one build shows {}, and the other has more output that is not seen.",
          copy);
    case CheckFinding::fewer_launches:
      return fmt::format("Not proven: `{}` ran less often, and some output was not compared.",
                         kernel);
    case CheckFinding::stopped_early:
      return "Not proven: the program was stopped, and the baseline ran to its end.";
    case CheckFinding::partly_seen:
      return "Not proven: the program may have more output than was seen. If you know that it has "
             "not, add --ignore-unseen.";
    case CheckFinding::faulty:
      return checked.faults.empty()
                 ? "Not proven: the baseline's run could not be watched in full; record a new one."
                 : "Not proven: the program could not be watched in full: " +
                       join(checked.faults, "; ") + '.';
    case CheckFinding::nothing_seen:
      break;
  }
  if (checked.kernels.empty() && checked.output.copies == 0) {
    return "Nothing to compare: the program launched no kernel.";
  }
  return checked.output.varying > 0
             ? "Nothing to compare: the original differs from itself in every copy that follows a "
               "kernel."
             : "Nothing to compare: no copy to the host was seen after a kernel.";
}

std::string unseen_in_words(const Unseen& unseen) {
  std::vector<std::string> parts;
  if (unseen.in_graphs > 0) parts.push_back(counted_copies(unseen.in_graphs) + " in graphs");
  if (unseen.unfinished > 0)
    parts.push_back(counted_copies(unseen.unfinished) + " not seen to end");
  if (unseen.managed > 0) parts.push_back(counted(unseen.managed, "managed allocation"));
  if (unseen.mapped > 0) parts.push_back(counted(unseen.mapped, "mapped allocation"));
  return "Not seen: " + join_with_and(parts) + '.';
}

std::string agreement_in_words(const CheckRecord& checked) {
  const OutputCounts& output = checked.output;
  const std::string share =
      fmt::format("{} of {} to the host", with_commas(output.same), counted_copies(output.copies));
  if (!checked.has_baseline) {
    return checked.runs > 1 ? fmt::format("Recorded a baseline: its two runs agree in {}.", share)
                            : fmt::format("Recorded a baseline of one run, with {} to the host.",
                                          counted_copies(output.copies));
  }
  if (checked.findings.empty() && checked.saw_all())
    return "The output is the same: " + share + '.';
  return fmt::format(checked.findings.empty()
                         ? fmt::runtime("What could be compared is the same: {}.")
                         : fmt::runtime("The same as before: {}."),
                     share);
}

std::string time_in_words(const TimeChange& time) {
  const std::string change =
      time.is_slower() ? format_ratio(time.after_ns / time.before_ns) + " slower"
      : time.after_ns < time.before_ns - time.allowance_ns
          ? format_ratio(time.before_ns / time.after_ns) + " faster"
          : "within the " + duration_of(time.allowance_ns) + " allowed for noise";
  std::string words = fmt::format("GPU time {} to {}, measured: {}.", duration_of(time.before_ns),
                                  duration_of(time.after_ns), change);
  if (time.promised_ns) words += " `try` predicted " + duration_of(*time.promised_ns) + '.';
  if (time.feeds_ns > 0) words += " Added copies take " + duration_of(time.feeds_ns) + " of it.";
  if (time.scaled)
    words += " The runs differ in length, so the baseline is scaled to these launches.";
  return words;
}

TextTable kernel_table(const CheckRecord& checked) {
  TextTable table{"", {{"kernel"}, {"launches", true}, {checked.time ? "after" : "time", true}}};
  if (checked.time) table.columns.insert(table.columns.begin() + 2, {"before", true});
  for (const KernelChange& kernel : checked.kernels) {
    if (table.rows.size() == kKernelsShown) break;
    const std::string before =
        kernel.launches_before == kernel.launches_after || !checked.has_baseline
            ? ""
            : with_commas(kernel.launches_before) + " to ";
    std::vector<Cell>& row = table.rows.emplace_back();
    row = {{cropped(kernel.name)}, {before + with_commas(kernel.launches_after)}};
    if (checked.time) row.push_back({duration_of(kernel.before_ns)});
    row.push_back({duration_of(kernel.after_ns)});
  }
  return table;
}

}  // namespace

std::vector<std::string> checked_sentences(const CheckRecord& checked) {
  std::vector<std::string> sentences;
  sentences.reserve(checked.findings.size());
  for (const CheckFinding& finding : checked.findings) {
    // Beside a difference that is certain, the doubts add nothing.
    if (finding.is_doubt() && checked.verdict() < CheckVerdict::slower) break;
    sentences.push_back(finding_in_words(finding, checked));
  }
  const OutputCounts& output = checked.output;
  if (output.copies > 0) sentences.push_back(agreement_in_words(checked));
  if (output.managed > 0) {
    sentences.push_back(fmt::format("That counts {}, seen only as the program left {}.",
                                    counted(output.managed, "managed allocation"),
                                    output.managed == 1 ? "it" : "them"));
  }
  if (output.varying > 0) {
    sentences.push_back("Not compared, as the original differs from itself there: " +
                        counted_copies(output.varying) + '.');
  }
  if (output.beyond > 0) {
    sentences.push_back("Not compared, as a run was stopped: " + counted_copies(output.beyond) +
                        '.');
  }
  if (checked.unseen.total() > 0) sentences.push_back(unseen_in_words(checked.unseen));
  if (checked.failed.count > 0 &&
      std::ranges::count(checked.findings, CheckFinding::failed_call, &CheckFinding::kind) == 0) {
    sentences.push_back(fmt::format("{}{}.", checked.has_baseline ? "As in the baseline, " : "",
                                    failure_in_words(checked.failed)));
  }
  if (checked.time) {
    sentences.push_back(time_in_words(*checked.time));
  } else if (checked.moved_managed) {
    sentences.emplace_back(
        "The time is not compared: `try` moved the baseline's managed memory to the GPU. To "
        "compare "
        "it, record the original with `readpath check --out`.");
  } else if (checked.has_baseline && !checked.kernels.empty()) {
    sentences.push_back(
        checked.gpu.empty() || checked.gpu_before.empty() || checked.gpu == checked.gpu_before
            ? "The time is not compared: a run told no kernel's time."
            : fmt::format("The time is not compared: the baseline is from {}, and this is {}.",
                          checked.gpu_before, checked.gpu));
  }
  return sentences;
}

std::string checked_text(const CheckRecord& checked) {
  std::string text;
  for (const std::string& sentence : checked_sentences(checked)) text += terminal_prose(sentence);
  if (checked.kernels.empty()) return text;
  text += '\n' + terminal_text(kernel_table(checked));
  if (checked.kernels.size() > kKernelsShown) {
    text += terminal_prose(
        fmt::format("and {}, which --json lists",
                    counted(checked.kernels.size() - kKernelsShown, "shorter kernel")));
  }
  return text;
}

Section baseline_section(const Witness& witness) {
  const Observation& run = witness.runs.front();
  Section section{"baseline", "A baseline for readpath check"};
  section.sentences = {fmt::format("{} of {}, with {} to the host and {} of GPU time, measured.",
                                   witness.runs.size() > 1 ? "Two runs" : "One run",
                                   witness.program, counted_copies(run.copies()),
                                   duration_of(run.kernel_ns()))};
  if (run.has_failed())
    section.sentences.push_back(fmt::format("It exited with status {}.", run.exit));
  if (run.unseen.total() > 0) section.sentences.push_back(unseen_in_words(run.unseen));
  std::vector<KernelTime> kernels = run.kernels;
  std::ranges::stable_sort(kernels, std::greater(), &KernelTime::ns);
  TextTable table{"Kernels, the longest first", {{"kernel"}, {"launches", true}, {"time", true}}};
  table.rows.reserve(kernels.size());
  for (const KernelTime& kernel : kernels) {
    table.rows.push_back(
        {{cropped(kernel.name)}, {with_commas(kernel.launches)}, {duration_of(kernel.ns)}});
  }
  section.add(std::move(table));
  return section;
}

}  // namespace readpath::programs
