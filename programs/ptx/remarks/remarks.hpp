// How a kernel reads. These are likely, not proven, so no rewrite of the PTX relies on one.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace readpath::ptx {

/// Of one load.
struct Habit {
  bool per_warp = false;   // lanes agree on its address if a block's rows are whole warps
  bool fills = false;      // it only copies a table to shared or local memory
  bool scattered = false;  // its address does not simply step with the thread's number
  bool indirect = false;   // its index is itself loaded in every round of a loop
  bool reread = false;     // a loop makes it, at the same addresses in every block
};

/// An object in local memory that is read at a run-time index, or is the same in every thread.
struct LocalObject {
  enum Cause : std::uint8_t {
    copied_argument,     // by an assignment, or for a helper that was inlined
    addressed_argument,  // for a function that takes its address
    written_argument,
    passed_by_value,  // to the function `source`
    copied_table,     // `source`, or what the pointer `argument` points to
    literals,
    unfolded_table,  // its index is known but for entries of `source`
    scratch,
    math_library,  // of sin and cos, for huge arguments
  };
  Cause cause = scratch;
  std::string name;                  // as in the PTX
  std::int64_t bytes = 0;            // 0 if unknown
  std::uint32_t file = 0, line = 0;  // where the cure belongs, or else of a read
  std::string source;
  std::uint32_t argument = 0;       // from 0
  bool grid_constant = false;       // that argument is declared so
  std::uint32_t maker = 0;          // the function, of the module, that fills it,
  std::set<std::uint32_t> readers;  // and those that read it

  /// It holds, or is indexed by, what all threads could read where it is.
  bool is_copy() const { return cause != literals && cause < scratch && bytes > 0; }
};

inline constexpr std::array<std::string_view, 9> kCauseNames = {
    "copied-argument", "addressed-argument", "written-argument", "passed-by-value", "copied-table",
    "literals",        "unfolded-table",     "scratch",          "math-library"};

inline std::string_view name_of(LocalObject::Cause cause) { return kCauseNames.at(cause); }

struct Remarks {
  std::vector<LocalObject> locals;
  bool stray_reads = false;  // through an address that comes from memory or from unknown code
};

}  // namespace readpath::ptx
