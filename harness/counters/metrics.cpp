#include "metrics.hpp"

#include <set>

namespace readpath {
namespace {

struct PathMetrics {
  std::string passes;
  std::string loads;
  std::vector<std::string> others;
  bool counts_all_global_loads = false;
};

PathMetrics metrics_of(Path path) {
  switch (home_of(path)) {
    case Home::symbol:
    case Home::argument:
      return {"idc__requests.sum",
              "smsp__inst_executed_op_ldc.sum",
              {"sm__idc_divergent_instruction_replays.sum", "idc__requests_lookup_miss.sum"}};
    case Home::global:
      return {"l1tex__data_pipe_lsu_wavefronts.sum",
              "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
              {"l1tex__t_output_wavefronts_pipe_lsu_mem_global_op_ld.sum"},
              true};
    case Home::texture:
      return {"l1tex__data_pipe_tex_wavefronts.sum", "smsp__inst_executed_op_texture.sum", {}};
    case Home::shared:
    case Home::shared_per_lane:
      return {"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
              "smsp__inst_executed_op_shared_ld.sum",
              {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"}};
    case Home::lanes:
      return {"l1tex__data_pipe_lsu_wavefronts.sum", "smsp__inst_executed_pipe_lsu.sum", {}, true};
    case Home::registers:
      break;
  }
  return {};
}

}  // namespace

std::vector<std::string> metrics_for(Path path) {
  PathMetrics metrics = metrics_of(path);
  if (metrics.passes.empty()) return {};
  metrics.others.insert(metrics.others.begin(), {metrics.passes, metrics.loads});
  if (uses_constant_cache(path)) {
    for (std::string& metric : uniform_load_metrics()) metrics.others.push_back(std::move(metric));
  }
  return metrics.others;
}

std::vector<std::string> uniform_load_metrics() {
  return {"smsp__imc_requests.sum", "smsp__imc_requests_lookup_miss.sum"};
}

// Path by path: CUPTI fills its passes in this order, and sorted by name they take one more.
std::vector<std::string> all_metrics() {
  const std::vector<std::string> optional = uniform_load_metrics();
  std::set<std::string> seen(optional.begin(), optional.end());
  std::vector<std::string> all;
  for (const Path path : kAllPaths) {
    for (std::string& metric : metrics_for(path)) {
      if (seen.insert(metric).second) all.push_back(std::move(metric));
    }
  }
  return all;
}

void apply_counters(const Figures& counters, const Counting& counting, double rounds,
                    CaseResult& result) {
  result.counters = counters;
  const PathMetrics metrics = metrics_of(counting.path);
  if (!counting.reads) return;
  const double reads = *counting.reads * rounds;
  result.details["counted_reads"] = reads;
  if (const auto misses = counters.find(uniform_load_metrics()[1]); misses != counters.end()) {
    result.details["uniform_misses_per_read"] = misses->second / reads;
  }
  if (metrics.counts_all_global_loads && counting.other_global_loads) return;
  if (const auto passes = counters.find(metrics.passes); passes != counters.end()) {
    result.passes.measured = passes->second / reads;
  }
  if (const auto loads = counters.find(metrics.loads); loads != counters.end()) {
    result.details["loads_per_read"] = loads->second / reads;
  }
}

}  // namespace readpath
