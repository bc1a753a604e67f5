// Checks and times forms of one captured launch. A form that crashes or hangs costs only itself.
#pragma once

#include "programs/replay/replayer.hpp"
#include "variants.hpp"

namespace readpath::programs {

/// A variant on its way to a time.
struct Entrant {
  Form form;
  VariantRecord variant;
  double first_ns = 0;
  Run run;  // with its one case, once it is timed
};

/// Its members throw ReplayFault for a fault that is no one form's.
class LaunchTrial {
 public:
  LaunchTrial(const Subject& subject, Replayer& replayer, MeasureOptions options);

  const Baseline& baseline() const { return baseline_; }

  /// The first call's forms begin with the kernel as it is written. One whose standing already
  /// says that it does not run is only noted.
  void enter(std::vector<Entrant> entrants);

  const std::vector<Entrant>& entrants() const { return entrants_; }
  bool is_cold() const { return cold_; }

 private:
  using Some = std::vector<Entrant*>;

  /// Repeats the request without each form that it blames.
  void until_answered(Some& some, const std::function<void(const std::vector<Form>&)>& request);
  void check(Some& some);
  void time(Some some);
  void time(Some some, int repetitions);
  void choose_caches(const Some& some);

  const Subject& subject_;
  Replayer& replayer_;
  MeasureOptions options_;
  Baseline baseline_;
  std::vector<Entrant> entrants_;
  bool cold_ = false;
};

/// Adds the cases of `more`, whose context is taken if `run` has no cases yet.
void append_run(Run& run, const Run& more);

}  // namespace readpath::programs
