// A run, as its result file holds it. docs/results.md describes each field.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <readpath/model/case_id.hpp>
#include <readpath/model/statistics.hpp>
#include <readpath/model/suite_info.hpp>

namespace readpath {

inline constexpr int kSchemaVersion = 1;

enum class Status { ok, unsupported, failed };

/// "ok", "unsupported" or "failed".
std::string name_of(Status status);
/// The field of the result file: "cycles" or "time_ns".
std::string name_of(Metric metric);

/// Why a case failed. Running out of memory, on the host or the GPU, is no `cuda_error`.
enum class Failure { none, wrong_output, cuda_error, out_of_memory, other };

/// No firm verdict rests on a case with any of these.
namespace flag {
inline constexpr const char* kUnsteady = "unsteady";
inline constexpr const char* kContended = "contended";
inline constexpr const char* kIssueBound = "issue-bound";
inline constexpr const char* kFewSamples = "few-samples";
inline constexpr const char* kProfiled = "profiled";
inline constexpr const char* kLocalMemory = "local-memory";  // a measuring loop spills
}  // namespace flag

using Figures = std::map<std::string, double>;

struct Passes {
  std::optional<double> predicted;
  std::optional<double> measured;
};

struct KernelInfo {
  std::int64_t registers = 0;
  std::int64_t local_bytes = 0;
  std::int64_t shared_bytes = 0;
  double occupancy = 0;  // the share of an SM's warps that the kernel's resources allow, 0 to 1
};

struct CaseResult {
  CaseId id;
  Status status = Status::ok;
  std::string reason;  // unless ok
  bool verified = false;
  std::vector<std::string> flags;
  std::optional<Estimate> time_ns;
  std::optional<Estimate> cycles;
  Passes passes;
  std::optional<Figures> counters;
  std::optional<KernelInfo> kernel;
  /// Further figures, by suite: control_cycles, reads, loads_per_read, param_bytes, clock_mhz...
  Figures details;
  Failure failure = Failure::none;  // `reason` has the message
  /// Its time includes the pace of the host. Ask waits_for_host(), which knows older files too.
  std::optional<bool> waits_for_host;
};

/// What the case says; if it does not, as up to version 0.2.0, what its name tells.
bool waits_for_host(const CaseResult& result);

/// `failure`; for a failed case without one, as version 0.1.0 made them, what its message tells.
Failure failure_of(const CaseResult& result);

/// One repetition, as Google Benchmark reported it; times are per iteration, in nanoseconds.
struct BenchmarkRow {
  std::string name;  // also written as run_name
  std::int64_t family_index = 0;
  std::int64_t repetitions = 0;
  std::int64_t repetition_index = 0;
  std::int64_t iterations = 0;
  double real_time = 0;
  double cpu_time = 0;
  std::optional<double> cycles;
};

struct Gpu {
  std::string name;
  std::string uuid;
  std::string compute_capability;  // "9.0"
  std::int64_t sms = 0;
  double clock_mhz = 0;  // measured
  std::int64_t l2_bytes = 0;
  std::int64_t shared_bytes_per_block = 0;  // with opt-in
  std::int64_t shared_bytes_per_sm = 0;
  std::int64_t threads_per_sm = 0;
  std::int64_t texels = 0;  // of a texture over linear memory
};

/// 90 for compute capability "9.0", and 0 if that is not known.
int architecture_of(const Gpu& gpu);

/// What the toolkit did with a small program, when readpath was built.
struct CompileProbe {
  std::string id;
  std::string toolkit;
  bool control_passed = false;
  bool passed = false;
  std::string detail;
};

struct CpuCache {
  std::string type;
  std::int64_t level = 0;
  std::int64_t size = 0;
  std::int64_t num_sharing = 0;
};

/// Google Benchmark's part of the context, under its field names.
struct Host {
  std::string date;  // ISO 8601
  std::string host_name;
  std::string executable;
  std::int64_t num_cpus = 0;
  std::int64_t mhz_per_cpu = 0;
  bool cpu_scaling_enabled = false;
  std::vector<CpuCache> caches;
  std::vector<double> load_avg;
};

/// A JSON object that is saved and loaded whole, whatever its fields. Empty if there is none.
struct JsonText {
  std::string text;
};

struct RunContext {
  Host host;
  std::string version;
  std::string commit;
  std::string command;
  std::string driver;
  std::string toolkit;
  bool complete = false;
  Gpu gpu;
  std::string counters_note;  // why there are no counters; empty if there are
  std::vector<CompileProbe> probes;
  std::map<std::string, std::string> labels;  // the user's --benchmark_context
  std::vector<SuiteInfo> suites;  // in the order of the report; look one up with suite_info
  JsonText tried;                 // what `try` concluded, which its cases do not tell
  JsonText witness;               // the program's output and times, for `check`
};

struct Run {
  RunContext context;
  std::vector<BenchmarkRow> benchmarks;
  std::vector<CaseResult> cases;
};

}  // namespace readpath
