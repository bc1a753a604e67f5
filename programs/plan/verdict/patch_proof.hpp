// A rewrite of the PTX stands for a patch, but the compiler and the source's macros have the last
// word. So where the source can be built, the patch itself is compiled and replayed.
#pragma once

#include "programs/plan/trials/kernel_trial.hpp"

namespace readpath::programs {

class PatchProof {
 public:
  PatchProof(Source& source, const TrialSetting& setting) : source_(source), setting_(setting) {}

  /// Of a kernel's chosen variant, in the draft of the whole patch. Sets its record's `proof`; or
  /// doubts the variant and those like it, and returns false.
  bool holds(Candidate& mover, const Draft& draft);

  /// Gives the variant the time that its patch was measured at, if that covers all its launches.
  void correct_time(Candidate& mover) const;

 private:
  using Replayed = std::optional<std::pair<VariantRecord, VariantRecord>>;

  std::string fault_of(Candidate& mover, const Draft& draft);

  Source& source_;
  const TrialSetting& setting_;
  std::map<const Candidate*, std::pair<std::string, Replayed>> last_;  // each one's PTX and replay
};

}  // namespace readpath::programs
