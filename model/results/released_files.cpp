// What the files of versions 0.1.0 and 0.2.0 leave unsaid. Later files say it.
#include <readpath/model/case_keys.hpp>
#include <readpath/model/result.hpp>

namespace readpath {

const std::vector<SuiteInfo>& released_suites() {
  static const std::string loop_counter =
      " The index is a loop counter, so the compiler may give constant and param a uniform load, "
      "whose cost can be far from that in suite read.";
  static const std::vector<SuiteInfo> suites = {
      {.name = "read",
       .ranked_by = Metric::cycles,
       .unit = "cycles per warp-wide read, per SM",
       .title = "Throughput",
       .description = "The cost of a read when every SM reads as fast as it can.",
       .axes = {"element", "bytes", "distinct", "stride", "skew", "block", "stream_bits"},
       .finding = Finding::throughput,
       .unit_by_pattern = {{"fixed", "cycles per FMA, per SM"}}},
      {.name = "latency",
       .ranked_by = Metric::cycles,
       .unit = "cycles per dependent read",
       .title = "Latency and caches",
       .description =
           "Cycles from one read to the next that depends on it, including the instruction that "
           "turns the index into an address (texture and shuffle need none). Any dotted lines are "
           "cache edges. Arguments are on chip when a kernel starts, so param is never cold.",
       .axes = {"bytes", "distinct"},
       .finding = Finding::caches},
      {.name = "update",
       .unit = "µs per update and launch",
       .title = "New contents at each launch",
       .description = "The time to send a new table and launch a kernel that reads it. Via "
                      "unchanged is the control: it sends nothing, and is not ranked.",
       .axes = {"bytes"},
       .times_host = true,
       .controls = {"unchanged"}},
      {.name = "reuse",
       .title = "Reuse, and when staging pays",
       .description = "The time of a whole launch, staging included.",
       .axes = {"bytes", "reads"},
       .finding = Finding::break_even},
      {.name = "argument",
       .title = "Passing a table as an argument",
       .description = "Plain param is a __grid_constant__ argument, and plain global is a pointer.",
       .axes = {"bytes"},
       .finding = Finding::local_copies},
      {.name = "convolution",
       .title = "Convolution",
       .description = "Separable and 2D filters whose radius is known at run time." + loop_counter,
       .axes = {"radius"}},
      {.name = "structs",
       .title = "Lists of structs",
       .description = "Lists of configuration structs, one list used per launch."},
      {.name = "recurrence",
       .title = "Tables computed on the GPU",
       .description = "A kernel computes the table; the time includes getting it to each path." +
                      loop_counter},
      {.name = "alternatives",
       .title = "Alternative sets of constants",
       .description = "Kernels with constants of different struct types, one chosen at run time." +
                      loop_counter},
      {.name = "affine",
       .title = "Affine transform",
       .description = "A small matrix at fixed indices, applied to many points."},
      {.name = "advice", .title = "Cases for single claims", .rivals = false}};
  return suites;
}

const SuiteInfo& suite_info(std::string_view name, const std::vector<SuiteInfo>& declared) {
  for (const std::vector<SuiteInfo>* suites : {&declared, &released_suites()}) {
    for (const SuiteInfo& suite : *suites) {
      if (suite.name == name) return suite;
    }
  }
  static const SuiteInfo undescribed;
  return undescribed;
}

const SuiteInfo& suite_info(std::string_view name) { return suite_info(name, released_suites()); }

bool waits_for_host(const CaseResult& result) {
  if (result.waits_for_host) return *result.waits_for_host;
  const std::string& suite = result.id.suite;
  if (suite == "advice") return result.id.get(key::kLaunches) > 1;
  return suite == "update" || suite == "recurrence" || suite == "structs" ||
         suite == "alternatives";
}

Failure failure_of(const CaseResult& result) {
  if (result.status != Status::failed) return Failure::none;
  if (result.failure != Failure::none) return result.failure;
  const auto says = [&](const char* words) {
    return result.reason.find(words) != std::string::npos;
  };
  if (says("CPU reference")) return Failure::wrong_output;
  if (says("out of memory") || says("out of host memory")) return Failure::out_of_memory;
  return says("cudaError") ? Failure::cuda_error : Failure::other;
}

}  // namespace readpath
