// What `readpath scan` found in a user's files, and what that costs.
#pragma once

#include <readpath/model/result.hpp>

#include "programs/ptx/binaries/dump.hpp"
#include "programs/ptx/binaries/mangling.hpp"
#include "programs/ptx/rewrites/moves.hpp"

namespace readpath::scan {

struct Input {
  std::string file;
  std::vector<std::string> architectures;  // of the PTX that was read
  std::vector<std::string> passed_over;    // those that fit the GPU less well
  std::vector<std::string> notes;
};

/// One move of one table, as --emit made or refused it.
struct Emitted {
  std::size_t table;
  Path path;
  std::string file;    // empty if it was refused,
  std::string reason;  // and then why
};

/// What can be said of a kernel: the first of these that holds.
enum class Outlook : std::uint8_t { no_ptx, findings, not_followed, needs_try, nothing_to_gain };

struct ScannedKernel {
  std::size_t input = 0;
  std::string name, demangled;
  std::shared_ptr<const ptx::Module> module;  // null if the file has only its machine code
  ptx::Kernel facts;
  std::optional<ptx::Resources> resources;
  std::vector<Emitted> emitted;
  bool stack_known = false;  // `resources` shows how much local memory it really has
  Outlook outlook = Outlook::no_ptx;

  bool all_followed() const { return facts.all_reads_seen && !facts.remarks.stray_reads; }
  std::int64_t local_bytes() const {
    return stack_known || !module ? resources->local_bytes : facts.local_bytes;
  }
};

/// With threadIdx.x / 32 as one value for a warp.
inline ptx::Index index_of(const ptx::Load& load) {
  return load.habit.per_warp && load.index == ptx::Index::per_lane ? ptx::Index::uniform
                                                                   : load.index;
}

/// Predicted from a run. If that lacks the cases, `lacking` says so and there are no figures.
struct Price {
  std::optional<double> least, most;  // cycles for a warp's read as it is written
  std::optional<double> cured;        // and on the path of the cure, for the reads of `most`
  std::optional<double> slowdown;     // at worst, against the cure
  std::int64_t bytes = 0;             // the size that the figures are for
  std::string lacking;
};

struct Finding {
  enum Kind { per_lane_constant, loop_counter, local_copy, local_array, not_read_only };
  static constexpr std::array kKinds = {per_lane_constant, loop_counter, local_copy, local_array,
                                        not_read_only};
  Kind kind;
  std::size_t kernel;
  std::vector<std::size_t> tables;  // none for the two kinds of local memory
  std::uint32_t file = 0, line = 0;
  int width = 4;
  std::int64_t span = 0;  // the bytes that the load may reach
  Price price;
  std::optional<ptx::LocalObject> local;
  bool minor = false;      // the load itself costs no more than its cure
  bool confirmed = false;  // the kernel's machine code has that kind of load
  bool is_new = false;     // it is not minor, and the baseline lacks it
};

inline std::string_view name_of(Finding::Kind kind) {
  return std::array{"per-lane-constant", "loop-counter", "local-copy", "local-array",
                    "not-read-only"}[kind];
}

/// As in the PTX. There is at least one.
std::vector<std::string> table_names(const Finding& finding, const ScannedKernel& kernel);

struct Scan {
  std::vector<Input> inputs;
  std::vector<ScannedKernel> kernels;
  std::vector<Finding> findings;        // worst first
  std::string gpu, origin;              // of the run that priced them
  std::vector<std::string> errors;      // of the files that could not be read
  std::optional<std::string> baseline;  // the file that the findings were compared with
};

/// Fills in `findings`, minor ones too, and each kernel's `outlook`. `source` names the run in
/// messages.
void find_costs(Scan& scan, const Run& run, const std::string& source);

}  // namespace readpath::scan
