// Replays a kernel's captured launches, as it is written, with its tables moved, and without its
// copies.
#pragma once

#include "programs/plan/candidate.hpp"
#include "programs/replay/replayer.hpp"

namespace readpath::programs {

struct TrialSetting {
  const capture::Capture& capture;
  std::filesystem::path folder;
  const Bench& bench;
  const Wishes& wishes;
  MeasureOptions measuring;
  bool saves_traces = false;
  std::function<bool()> goes_on;  // to another replay
  Source& source;
};

/// Fills the candidate's record up to its variants and their doubts, or gives it an obstacle.
/// `name` is for its cases and traces. Throws InputError if a launch contradicts an assumption.
Run try_kernel(Candidate& candidate, const std::string& name, const TrialSetting& setting);

/// The kernel as it is written and as this PTX has it, in its weightiest launch. Nothing if the
/// replay fails for another cause than that PTX.
std::optional<std::pair<VariantRecord, VariantRecord>> try_patched(const Candidate& candidate,
                                                                   const std::string& ptx,
                                                                   const TrialSetting& setting);

}  // namespace readpath::programs
