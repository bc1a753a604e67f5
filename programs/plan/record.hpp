// What `readpath try` concluded. The terminal, --json, the result file and the report all come from
// this, and programs/output has all the words.
#pragma once

#include <readpath/model/statistics.hpp>

#include "programs/capture/format/capture.hpp"
#include "programs/patch/cure.hpp"
#include "programs/ptx/rewrites/moves.hpp"

namespace readpath::programs {

using capture::Obstacle;

/// The reads of one table on one source line. A figure that is not known is 0.
struct LineReads {
  std::string file;
  std::uint32_t line = 0;
  std::uint64_t reads = 0;  // warp-wide
  double distinct_addresses = 0;
  double passes = 0;  // predicted from those addresses, for the table's present path
};

// A kind named `worded` comes from a result of version 0.2.0, which kept sentences: see `detail`.

/// Why a table is not moved.
struct LeftOut {
  READPATH_KINDS(none, not_selected, streamed, unread, written, unmovable, unsurveyed, past_end,
                 outnumbered, already_there, inexpressible, worded);
  Kind kind = none;
  std::string detail;

  explicit operator bool() const { return kind != none; }
};
READPATH_KIND_JSON(LeftOut)

struct TableRecord {
  std::string name;       // as in the PTX
  std::string label;      // "crc_table", "argument 1"
  std::string in_source;  // "curve", where the label does not say it
  ptx::Space space = ptx::Space::constant;
  std::int64_t bytes = 0;  // of a pointer: the extent that was read,
  std::int64_t first = 0;  // which starts here
  bool surveyed = false;
  bool streamed = false;  // a pointer to an input that is no table
  std::uint64_t reads = 0;
  std::vector<LineReads> loads;       // the most passes first
  std::optional<LineReads> past_end;  // where it is read outside its bounds
  LeftOut left_out;
  std::string trace;            // the file of its indices,
  int trace_element_bytes = 0;  // and what they count
};

/// What every thread copies to local memory.
struct CopyRecord {
  ptx::LocalObject local;  // its `source` is named as in the source
  std::string file;
};

/// What a variant's runs showed.
struct Standing {
  READPATH_KINDS(ok,
                 // It has a time, but nothing shows that its output is right.
                 output_varies, changes_nothing, sums_unjudged, unchecked,
                 // It cannot be made, or cannot start.
                 unsupported,
                 // It went wrong.
                 differs, races, sum_off, failed);
  Kind kind = ok;
  double amount = 0;  // the bytes that differ, or how far a sum is off
  std::string detail;

  bool runs() const { return kind < unsupported; }
  bool has_failed() const { return kind > unsupported; }
};
READPATH_KIND_JSON(Standing)

/// What keeps a variant that gains from being advised.
struct Doubt {
  READPATH_KINDS(
      // Only the author knows, and --assume answers.
      extent, written, repointed, changes_later, overlap, output_varies,
      // Only the author can make the edit.
      shared_room, constant_room, read_again, no_edit, bad_patch, bad_cure, old_capture,
      // The run has answered: no.
      overlaps, other_readers, other_launches);
  Kind kind = extent;
  std::size_t table = 0;
  std::string detail;
  std::string assumption;  // the value of --assume that answers it

  bool is_settled() const { return kind >= overlaps; }
  bool is_about_table() const {
    return kind != output_varies && kind != bad_cure && kind != other_launches;
  }
};
READPATH_KIND_JSON(Doubt)

struct VariantRecord {
  std::vector<ptx::Move> moves;  // by table; none for the kernel as it is written
  Standing standing;
  Estimate time_ns;      // of a launch: the mean over those that were replayed, by their counts
  double saving_ns = 0;  // predicted, over all of the kernel's launches in the program
  std::vector<std::string> flags;
  std::vector<Doubt> doubts;
  Cure cure;  // in place of moves: the source was edited so, and compiled

  bool is_original() const { return moves.empty() && cure.empty(); }
  /// The same variant, with nothing that was measured of it.
  VariantRecord given_up(Standing why) const {
    return {.moves = moves, .standing = std::move(why), .cure = cure};
  }
  void doubt_patch(const std::string& fault) {
    doubts.push_back(moves.empty() ? Doubt{Doubt::bad_cure, 0, fault}
                                   : Doubt{Doubt::bad_patch, moves[0].table, fault});
  }
};

/// A launch that was replayed.
struct LaunchRecord {
  std::uint64_t number = 0;
  capture::Shape shape;
  std::uint64_t count = 0;  // that it stands for,
  double time_ns = 0;       // and their time in the program
  bool cold = false;        // it was timed with an empty L2 cache, as the program runs it
};

struct Warning {
  READPATH_KINDS(unsurveyed,            // detail: the fault
                 machine_code_differs,  // first: its time; second: that of the PTX compiled here
                 machine_code_failed,   // detail: the fault
                 slower_in_program,     // first: a launch there; second: its replay
                 faster_in_program,     // the same
                 managed_memory,
                 output_varies,  // detail: the buffer; first: its bytes that differ; second: all
                 follows_move,   // detail: the table; first, second: a launch before and after
                 worded);
  Kind kind = worded;
  std::string detail;
  double first = 0, second = 0;
};
READPATH_KIND_JSON(Warning)

struct Verdict {
  READPATH_KINDS(none, leave, ask, move);
};
READPATH_KIND_JSON(Verdict)

/// How far the patch itself was tried, beyond the rewrite of the PTX that stands for it.
struct Proof {
  READPATH_KINDS(none, compiled, replayed);
};
READPATH_KIND_JSON(Proof)

struct KernelRecord {
  std::string name;  // as in the source
  std::string mangled, demangled;
  std::uint64_t launch_count = 0;
  double time_ns = 0;                // of all its launches; 0 if not known
  std::optional<double> time_share;  // of the program's GPU time
  ptx::Language language = ptx::Language::cuda;
  std::vector<LaunchRecord> launches;
  std::vector<TableRecord> tables;
  std::vector<VariantRecord> variants;  // the kernel as it is written comes first
  Estimate machine_code_ns;             // of the program's own
  double tolerance = 0;  // of floating-point atomic sums; all else is compared exactly
  std::vector<Warning> warnings;
  std::vector<CopyRecord> copies;
  std::optional<double> copy_ns;  // what copying as much again adds to a launch, if no cure ran,
  std::string uncured_by;         // and why none did

  Verdict::Kind verdict = Verdict::none;
  Obstacle obstacle;                     // why there is none
  std::optional<std::size_t> moved;      // the variant of a `move`
  std::optional<std::size_t> faster;     // one that would gain more, but for its doubts
  std::vector<std::size_t> kept_both;    // tables of which other kernels go on reading the original
  std::vector<std::string> assumptions;  // that the move rests on
  std::string diff;                      // its part of the program's
  std::string edit;                      // what the diff lacks, in words,
  std::string hidden_by;                 // and why
  Proof::Kind proof = Proof::none;

  std::optional<std::string> saved_verdict;  // version 0.2.0's sentences
  std::vector<std::string> saved_conditions;

  double speedup(const VariantRecord& variant) const {
    return variants[0].time_ns.median / variant.time_ns.median;
  }

  /// Its language can express no move, but for staging a table that is too large.
  bool has_no_choice() const {
    const auto is_too_large = [](const VariantRecord& variant) {
      return variant.moves.empty() || (variant.standing.kind == Standing::unsupported &&
                                       variant.moves[0].path == Path::shared);
    };
    return language != ptx::Language::cuda && std::ranges::all_of(variants, is_too_large);
  }

  bool has_timed_cure() const {
    return std::ranges::any_of(variants, [](const VariantRecord& variant) {
      return !variant.cure.empty() && variant.standing.runs();
    });
  }

  /// Its copies were not shown to be cheap, and no cure of them was timed.
  bool leaves_copy_to_author() const {
    constexpr double kLeastShare = 0.1;
    constexpr double kLeastNs = 500;
    if (copies.empty() || variants.empty() || has_timed_cure()) return false;
    return !copy_ns || *copy_ns >= std::max(kLeastShare * variants[0].time_ns.median, kLeastNs);
  }
};

struct Record {
  std::string gpu;
  std::string program;
  int program_exit = 0;
  bool stopped = false;        // on request
  bool kept = false;           // the capture, so that --replay can take an answer
  double time_ns = 0;          // of all kernels, as measured in the program
  double saving_ns = 0;        // predicted, with every move made,
  double patch_saving_ns = 0;  // and with only those that the diff holds
  std::size_t changes = 0;
  std::string diff;
  std::vector<KernelRecord> kernels;  // the largest share first
  bool launched = false;              // any kernel, even one that was not selected
  std::vector<std::string> faults;    // of the capture
  std::string missing_parser;         // what to install

  std::vector<std::string> saved_notes;  // version 0.2.0's sentences

  bool has_failure() const {
    return (program_exit != 0 && !stopped) || std::ranges::any_of(kernels, [](const auto& kernel) {
             return std::ranges::any_of(kernel.variants, &Standing::has_failed,
                                        &VariantRecord::standing);
           });
  }

  /// No kernel got a verdict, and that is not because there was nothing to judge.
  bool judged_nothing() const {
    const auto has_verdict = [](const KernelRecord& one) { return one.verdict != Verdict::none; };
    return std::ranges::none_of(kernels, has_verdict) &&
           (!faults.empty() ||
            std::ranges::any_of(kernels, &Obstacle::hides_an_answer, &KernelRecord::obstacle));
  }

  /// Of the GPU time.
  double unexamined_share() const {
    double share = 0;
    for (const KernelRecord& kernel : kernels) {
      if (kernel.obstacle.hides_an_answer()) share += kernel.time_share.value_or(0);
    }
    return share;
  }
};

}  // namespace readpath::programs
