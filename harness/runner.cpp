#include "runner.hpp"

#include "group_run.hpp"

namespace readpath {

void run_groups(const std::vector<Group>& groups, const Gpu& gpu, Instrument& instrument,
                const MeasureOptions& options, const Observer& observer, Run& run) {
  std::size_t total_cases = 0;
  for (const Group& group : groups) total_cases += group.cases.size();

  run.context.complete = false;
  for (const Group& group : groups) {
    GroupOutcome outcome = run_group(group, gpu, instrument, options, observer);
    for (MeasuredCase& measured : outcome.cases) {
      for (BenchmarkRow& row : measured.rows) {
        row.family_index = static_cast<std::int64_t>(run.cases.size());
        run.benchmarks.push_back(std::move(row));
      }
      run.cases.push_back(std::move(measured.result));
    }
    if (outcome.cut_short) {
      if (observer.note && !instrument.is_usable()) {
        observer.note("a CUDA error ended the context, so the run cannot go on");
      }
      return;
    }
    if (observer.group_done) observer.group_done(run, total_cases);
  }
  run.context.complete = true;
}

}  // namespace readpath
