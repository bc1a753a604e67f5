// What `readpath try` found, and how it is told.
#pragma once

#include <readpath/model/result.hpp>

#include "programs/ptx/binaries/mangling.hpp"
#include "programs/ptx/rewrites/moves.hpp"

namespace readpath::tryout {

using ptx::short_name;

/// The reads of one table on one source line. A figure that is not known is 0.
struct LineReads {
  std::string file;
  std::uint32_t line = 0;
  std::uint64_t reads = 0;  // warp-wide
  double distinct_addresses = 0;
  double passes = 0;  // predicted from those addresses, for the table's present path
};

struct TableReport {
  std::string name, label;
  ptx::Space space = ptx::Space::constant;
  std::int64_t bytes = 0;  // of a pointer: the extent that was read,
  std::int64_t first = 0;  // which starts here
  bool surveyed = false;
  bool in_bounds = false;
  bool streamed = false;  // a pointer to an input that is no table
  std::uint64_t reads = 0;
  std::vector<LineReads> loads;  // the most passes first
  std::string reason;            // why it was not tried
  std::string trace;             // the file of its indices,
  int trace_element_bytes = 0;   // and what they count
};

/// `unchecked` has a time, but nothing shows that its output is right.
enum class Standing { ok, unchecked, unsupported, failed };

struct Variant {
  std::vector<ptx::Move> moves;  // by table; none for the kernel as it is written
  Standing status = Standing::ok;
  std::string reason;
  Estimate time_ns;  // zeros without a time
  std::vector<std::string> flags;
};

struct KernelReport {
  std::string name;
  std::uint64_t launches = 0;
  std::uint64_t launch = 0;  // that was captured
  double time_share = -1;    // of the program's GPU time; negative if not known
  std::vector<TableReport> tables;
  std::vector<Variant> variants;  // the kernel as it is written comes first
  Estimate machine_code_ns;       // of the program's own
  double tolerance = 0;           // of floating-point atomic sums; all else is compared exactly
  int best = -1;                  // a variant: 0 is "leave it"; negative without a verdict,
  std::string reason;             // and then why
  std::string edit;
  std::vector<std::string> depends_on;  // what the advised move takes for granted
  std::vector<std::string> warnings;

  double speedup(const Variant& variant) const {
    return variants[0].time_ns.median / variant.time_ns.median;
  }
};

struct Report {
  std::string gpu;
  int program_exit = 0;
  std::vector<KernelReport> kernels;  // the largest share first
  std::vector<std::string> notes;

  bool has_failure() const;
};

std::string report_text(const Report& report, std::size_t columns);
std::string report_json(const Report& report);

/// As the result file keeps it, for the page of `readpath report`.
TriedProgram conclusions_of(const Report& report);

/// Carries a kernel's report and its cases out of the process that made them.
struct Tried {
  KernelReport kernel;
  Run run;
};
std::string pack(const Tried& tried);
Tried unpack(const std::string& packed);

/// Adds the cases of `more`, whose context is taken if `run` has no cases yet.
void append_run(Run& run, const Run& more);

/// Letters, digits and underscores, for a file's or a case's name.
std::string plain_name(std::string_view name);

}  // namespace readpath::tryout
