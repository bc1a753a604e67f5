// Why a kernel got no verdict. programs/output has the words.
#pragma once

#include "kinds.hpp"

namespace readpath::capture {

struct Obstacle {
  READPATH_KINDS(none,
                 // There is nothing to judge.
                 not_selected, no_table, only_streams, small_share, unmovable,
                 // From here on, something is missing: in the code,
                 no_ptx, library_code, numba_code, loaded_code, debug_build, surface,
                 unreadable_code, missing_tool,
                 // in the capture,
                 unseen_code, unseen_launch, in_graph, unsteppable, beside_graph, kernel_cap,
                 byte_cap, other_launch, program_ended, capture_failed,
                 // or in the replay.
                 replay_failed, out_of_memory, unfaithful, output_unseen, untypical,
                 changes_nothing, nothing_checked, disturbed, out_of_time);

  Kind kind = none;
  std::string detail;

  explicit operator bool() const { return kind != none; }
  /// The kernel may have something to gain, which was not examined.
  bool hides_an_answer() const { return kind >= no_ptx; }
};
READPATH_KIND_JSON(Obstacle)

}  // namespace readpath::capture
