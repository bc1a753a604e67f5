// Reads at the loop counter, for suites read and launch.
#pragma once

#include <vector>

#include <readpath/harness/suite.hpp>

#include "common/table_kernel.hpp"
#include "counter_job.hpp"

namespace readpath {

/// The loop's other work is to read a sample from shared memory for each entry.
StandIns<CounterJob> place_counter_table(Path path, const std::vector<float>& table);

/// What the first kCounterLanes threads must write.
std::vector<float> counter_sums(const std::vector<float>& table, const CounterJob& job);

/// The GPU reads `on_device`, and the reference `table`: only a test makes them differ.
TrialFactory open_counter(const std::vector<float>& table, const std::vector<float>& on_device,
                          int block, const Gpu& gpu);

/// Where the compiler merges loads or makes them uniform, counted passes are not those of a read.
void without_passes(CaseResult& result);

}  // namespace readpath
