// Replays a kernel's captured launches, as it is written and with its tables moved.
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
  std::function<bool()> goes_on;  // to a kernel's next launch
};

/// Fills the candidate's record up to its variants and their doubts, or gives it an obstacle.
/// `name` is for its cases and traces. Throws InputError if a launch contradicts an assumption.
Run try_kernel(Candidate& candidate, const std::string& name, const TrialSetting& setting);

}  // namespace readpath::programs
