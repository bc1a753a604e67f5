// Runs forms of one captured launch, and compares what they write with what the original does.
//
//   Replay replay(subject, device);
//   replay.run_original(), replay.survey(), replay.settle_check();
//   const LoadedKernel& moved = ...;
//   if (replay.run(moved).difference.none()) measure(replay.trial(moved));
#pragma once

#include <readpath/harness/trial.hpp>

#include "loaded_kernel.hpp"

namespace readpath::captured {

/// How the original compares with itself.
struct Repeatability {
  Difference spread;             // the most that a later run differed from the first
  bool changes_nothing = false;  // so that equal output would prove nothing
  bool matches_program = true;
};

struct Outcome {
  double ns = 0;
  Difference difference;
};

/// One for each process, made before CUDA starts. Its members throw std::runtime_error.
class Replay {
 public:
  Replay(const Subject& subject, int device);

  /// These come first, in this order; the survey may be left out.
  double run_original();
  std::vector<ptx::ProbeReads> survey();
  Repeatability settle_check();

  const LoadedKernel& original() const { return *original_; }
  const Memory& memory() const { return memory_; }

  /// Any thread may call it.
  std::unique_ptr<LoadedKernel> load(const ptx::Rewritten& code) const;

  /// Once, from the state before the captured launch.
  Outcome run(const LoadedKernel& kernel) const;

  /// Without its check.
  Trial trial(const LoadedKernel& kernel) const;

 private:
  double launch_afresh(const LoadedKernel& kernel) const;

  const Subject& subject_;
  int device_;
  Memory memory_;
  std::unique_ptr<LoadedKernel> original_;
};

}  // namespace readpath::captured
