#include "answers.hpp"

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>

#include "copies.hpp"
#include "tried.hpp"
#include "words.hpp"

namespace readpath::programs {
namespace {

// Both in the unit that suits the first.
std::string from_to(double first_ns, double second_ns) {
  const auto [unit_ns, unit] = first_ns >= 1e9   ? std::pair(1e9, "s")
                               : first_ns >= 1e6 ? std::pair(1e6, "ms")
                                                 : std::pair(1e3, "µs");
  return fmt::format("{} to {} {}", format_figure(first_ns / unit_ns),
                     format_figure(second_ns / unit_ns), unit);
}

std::string gain_of(const KernelRecord& kernel, const VariantRecord& variant) {
  return fmt::format("{} faster, {} to {} µs", format_ratio(kernel.speedup(variant)),
                     micros(kernel.variants[0].time_ns.median), micros(variant.time_ns.median));
}

// For Numba and Triton, of the faster variant. Null where the words for CUDA serve.
const char* question_for_python(const Doubt& doubt, const KernelRecord& kernel) {
  if (kernel.language == ptx::Language::cuda) return nullptr;
  if (doubt.kind == Doubt::read_again) {
    return "Can you read the entries of `{0}` that all threads share into variables, before the "
           "loop? Otherwise it may read them again after each store, and lose the gain.";
  }
  if (doubt.kind != Doubt::no_edit) return nullptr;
  const bool is_staged =
      std::ranges::any_of(kernel.variants[kernel.faster.value()].moves, [&](const ptx::Move& move) {
        return move.table == doubt.table && move.path == Path::shared;
      });
  if (!is_staged) {
    return "Can you pass `{0}` to the kernel as an argument, made once by `cuda.to_device`? There "
           "is no patch, as {1}.";
  }
  return kernel.language == ptx::Language::numba
             ? "Is `{0}` as small in every launch, and not written by it? Then copy it to a "
               "`cuda.shared.array` first, call `cuda.syncthreads()`, and read the copy."
             : "Is `{0}` as small in every launch, and not written by it? Then `tl.load` all of it "
               "once, and index that with `tl.gather`, which may gain less.";
}

std::string question_in(const Doubt& doubt, const KernelRecord& kernel) {
  const auto ask = [&](const char* words) {
    return fmt::format(fmt::runtime(words), name_of(kernel.tables[doubt.table]), doubt.detail);
  };
  if (const char* words = question_for_python(doubt, kernel)) return ask(words);
  switch (doubt.kind) {
    case Doubt::extent:
      return ask("How long is `{0}`, in every launch?");
    case Doubt::written:
      return ask("Does anything write to `{0}` while this kernel runs?");
    case Doubt::repointed:
      return ask("Does anything write to `{0}`, or change that pointer, while this kernel runs?");
    case Doubt::changes_later:
      return ask(
          "Does anything change `{0}` after the kernel is defined? The patch would copy it there, "
          "and Numba does at the first launch.");
    case Doubt::overlap:
      return ask(
          "All launches would share one copy of `{0}`, filled before each: can two of them "
          "overlap, "
          "from two streams, threads or branches of a graph?");
    case Doubt::output_varies:
      return "Its output differs from run to run, so a replay cannot prove the move: will you run "
             "`readpath check` on the patched program?";
    case Doubt::shared_room:
      return ask(
          "Does every launch have room for `{0}` in shared memory? Past 48 KiB in all, the kernel "
          "must opt in.");
    case Doubt::constant_room:
      return ask(
          "Can you make room for `{0}` in constant memory? With the other moves it would pass 64 "
          "KiB.");
    case Doubt::read_again:
      return ask(
          "Can you make the kernel's outputs `__restrict__`? Otherwise it may read `{0}` again "
          "after each store, and lose the gain.");
    case Doubt::no_edit:
      return ask("Can you move `{0}` for this kernel alone? No safe edit is known, as {1}.");
    case Doubt::bad_patch:
      return ask("Can you move `{0}` by hand? The patch that was drafted for it {1}.");
    case Doubt::bad_cure:
      return fmt::format("Can you remove the copy by hand? The patch that was drafted for it {}.",
                         doubt.detail);
    case Doubt::old_capture:
      return "Are all its launches like this one? The capture is from version 0.2.0, and does not "
             "say; make a new one.";
    case Doubt::overlaps:
      return ask("Its launches overlap, so they cannot share one copy of `{0}`.");
    case Doubt::other_readers:
      return ask("Other kernels need `{0}` where it is, and no second copy could be made.");
    case Doubt::other_launches:
      break;
  }
  return "It gains less than the launches that were not replayed could lose.";
}

std::string quoted(const std::string& word) {
  const bool is_plain = std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_.:=-").find(static_cast<char>(letter)) != std::string_view::npos;
  });
  return is_plain ? word : "'" + word + "'";
}

std::string as_options(const std::vector<std::string>& assumptions) {
  std::vector<std::string> options;
  for (const std::string& one : assumptions) add_once(options, "--assume " + quoted(one));
  return '`' + join(options, " ") + '`';
}

// Empty if there are none.
std::string note_on_libraries(const Record& record) {
  std::vector<std::string> libraries;
  std::size_t count = 0;
  double share = 0;
  for (const KernelRecord& kernel : record.kernels) {
    if (kernel.obstacle.kind != Obstacle::library_code) continue;
    add_once(libraries, kernel.obstacle.detail);
    ++count;
    share += kernel.time_share.value_or(0);
  }
  if (count == 0) return "";
  return fmt::format("There is no PTX for {} of {}, with {} of the GPU time.",
                     counted(count, "kernel"), join_with_and(libraries), format_percent(share));
}

}  // namespace

std::string headline_of(const Record& record) {
  const double unexamined = record.unexamined_share();
  if (record.judged_nothing()) {
    return fmt::format("{} of the GPU time was not examined, and no kernel was judged.",
                       unexamined > 0 ? format_percent(unexamined) : "100%");
  }
  std::vector<std::string> sentences;
  if (record.changes > 0 && record.time_ns > 0) {
    sentences.push_back(fmt::format("GPU time {}, by {} (predicted from replays).",
                                    from_to(record.time_ns, record.time_ns - record.saving_ns),
                                    counted(record.changes, "change")));
    if (!record.diff.empty() && record.patch_saving_ns < 0.99 * record.saving_ns) {
      sentences.push_back(
          fmt::format("The patch alone takes it from {}.",
                      from_to(record.time_ns, record.time_ns - record.patch_saving_ns)));
    }
  }
  if (unexamined >= 0.01) {
    sentences.push_back(format_percent(unexamined) + " of the GPU time was not examined.");
  }
  return join(sentences, " ");
}

std::string verdict_of(const KernelRecord& kernel) {
  if (kernel.saved_verdict) return *kernel.saved_verdict;
  if (kernel.verdict == Verdict::none) {
    const bool timed = !kernel.variants.empty() && kernel.variants[0].time_ns.median > 0;
    return fmt::format(
        "no advice, as {}.{}", reason_of(kernel),
        timed ? " It takes " + micros(kernel.variants[0].time_ns.median) + " µs." : "");
  }
  if (kernel.moved) {
    const VariantRecord& best = kernel.variants[*kernel.moved];
    const std::string output = best.standing.kind != Standing::ok ? "its output left to `check`"
                               : kernel.tolerance == 0
                                   ? "same output"
                                   : fmt::format("atomic sums within {:.2g}", kernel.tolerance);
    return fmt::format("move {}. {}, {}.", moves_in_words(kernel, best), gain_of(kernel, best),
                       output);
  }
  if (kernel.verdict == Verdict::ask && kernel.faster) {
    const VariantRecord& asked = kernel.variants[*kernel.faster];
    return fmt::format("a question. Moving {} would be {}.", moves_in_words(kernel, asked),
                       gain_of(kernel, asked));
  }
  if (kernel.verdict == Verdict::ask) {
    return fmt::format("a question. Each thread makes a copy in local memory, and it takes {} µs.",
                       micros(kernel.variants[0].time_ns.median));
  }
  if (kernel.has_no_choice()) {
    return fmt::format("leave it. It takes {} µs, and {} offers no move to try.",
                       micros(kernel.variants[0].time_ns.median), name_of(kernel.language));
  }
  return fmt::format("leave it. No move {}clearly gains 5% on its {} µs.",
                     kernel.faster ? "that is safe " : "",
                     micros(kernel.variants[0].time_ns.median));
}

std::string question_on_faster(const KernelRecord& kernel) {
  if (!kernel.faster) return "";
  const std::vector<Doubt>& doubts = kernel.variants[*kernel.faster].doubts;
  const bool is_settled = std::ranges::any_of(doubts, &Doubt::is_settled);
  std::vector<std::string> questions;
  for (const Doubt& doubt : doubts) {
    if (doubt.is_settled() == is_settled) add_once(questions, question_in(doubt, kernel));
  }
  return join(questions, " ");
}

std::string question_of(const KernelRecord& kernel) {
  std::vector<std::string> sentences = sentences_on_copies(kernel);
  if (kernel.faster) sentences.push_back(question_on_faster(kernel));
  return join(sentences, " ");
}

std::vector<std::string> answers_of(const KernelRecord& kernel) {
  std::vector<std::string> answers;
  if (!kernel.faster) return answers;
  for (const Doubt& doubt : kernel.variants[*kernel.faster].doubts) {
    if (doubt.assumption.empty()) return {};
    answers.push_back(doubt.assumption);
  }
  return answers;
}

std::vector<std::string> sentences_on_faster(const Record& record, const KernelRecord& kernel) {
  if (!kernel.faster) return {};
  const VariantRecord& faster = kernel.variants[*kernel.faster];
  std::vector<std::string> sentences = {question_on_faster(kernel)};
  if (kernel.verdict != Verdict::ask) {
    sentences[0] = fmt::format("Moving {} would take {} µs. {}", moves_in_words(kernel, faster),
                               micros(faster.time_ns.median), sentences[0]);
  }
  if (const std::vector<std::string> answers = answers_of(kernel); !answers.empty()) {
    sentences.push_back(fmt::format("If it is safe, add {}{}", as_options(answers),
                                    record.kept ? ", with --replay in place of another run." : ""));
  }
  return sentences;
}

std::vector<std::string> sentences_after_verdict(const Record& record, const KernelRecord& kernel) {
  if (kernel.verdict == Verdict::none) return {};
  std::vector<std::string> sentences = sentences_on_copies(kernel);
  if (kernel.verdict == Verdict::ask) {
    std::ranges::move(sentences_on_faster(record, kernel), std::back_inserter(sentences));
  }
  return sentences;
}

std::vector<std::string> conditions_of(const KernelRecord& kernel) {
  std::vector<std::string> sentences;
  if (!kernel.assumptions.empty()) {
    sentences.push_back(fmt::format("It rests on {}.", as_options(kernel.assumptions)));
  }
  for (const std::size_t table : kernel.kept_both) {
    sentences.push_back(
        fmt::format("Other kernels need `{}` where it is, so this one reads a copy.",
                    name_of(kernel.tables[table])));
  }
  if (kernel.proof != Proof::none) {
    sentences.emplace_back(kernel.proof == Proof::replayed
                               ? "The patched source was compiled, and its kernel replayed."
                               : "The patched source was compiled.");
  }
  if (!kernel.hidden_by.empty()) {
    sentences.push_back(fmt::format("That edit is not in the patch, as {}.", kernel.hidden_by));
  }
  sentences.insert(sentences.end(), kernel.saved_conditions.begin(), kernel.saved_conditions.end());
  if (kernel.saved_verdict && !kernel.edit.empty()) {
    sentences.emplace_back(
        "Version 0.2.0 checked this edit for one launch of one kernel, and it may break others: "
        "run `try` again before you make it.");
  }
  return sentences;
}

std::vector<std::string> tried_notes(const Record& record) {
  std::vector<std::string> notes = record.saved_notes;
  for (const std::string& fault : record.faults) {
    notes.push_back(fmt::format("The capture met a fault: {}.", fault));
  }
  const auto was_tried = [](const KernelRecord& kernel) { return !kernel.variants.empty(); };
  if (record.program_exit != 0 && !record.stopped) {
    notes.push_back(fmt::format("The program failed with status {}{}. Check that it runs alone.",
                                record.program_exit,
                                record.launched ? "" : " before it launched a kernel"));
  } else if (!record.launched) {
    notes.emplace_back(
        "The program launched no kernel. Give it the arguments of a real run; a script must pass "
        "its environment on.");
  } else if (std::ranges::none_of(record.kernels, was_tried) && !record.judged_nothing()) {
    notes.emplace_back("No table was tried. `readpath scan` lists those that a program has.");
  }
  if (const std::string note = note_on_libraries(record); !note.empty()) notes.push_back(note);
  if (!record.missing_parser.empty()) {
    notes.push_back("Without its parser, `try` makes no patch: " + record.missing_parser);
  }
  return notes;
}

}  // namespace readpath::programs
