// What can be asked about one captured launch. programs/plan asks, and draws every conclusion.
#pragma once

#include <readpath/harness/measure.hpp>

#include "programs/capture/format/capture.hpp"
#include "programs/capture/format/ranges.hpp"
#include "programs/ptx/rewrites/moves.hpp"
#include "programs/ptx/survey/difference.hpp"
#include "programs/ptx/survey/survey.hpp"
#include "programs/replay/pointers.hpp"

namespace readpath::programs {

/// One launch to replay.
struct Subject {
  std::filesystem::path folder;
  const capture::Kernel& captured;
  const capture::Launch& launch;
  const capture::MemoryImage& memory;
  const ptx::Module& module;
  const ptx::Kernel& kernel;

  /// The value of a pointer table.
  std::uint64_t pointer_of(const ptx::Table& table) const {
    return pointer_in(folder, launch, memory, table);
  }
};

struct Survey {
  std::vector<ptx::ProbeReads> reads;
  std::set<std::size_t> written;  // tables: the launch writes among the bytes that it reads,
                                  // or to the pointer that it loads
};

/// From the original's output: one for each block of the memory, and a last for the gaps between.
using Differences = std::vector<ptx::Difference>;

/// How the kernel as written compares with itself, and with the program's own launch.
struct Baseline {
  double ns = 0;
  Differences spread;                 // the most that a later run differed from the first
  bool changes_nothing = false;       // so that equal output would prove nothing
  bool differs_from_program = false;  // in a block that does not differ from run to run
  std::int64_t shared_limit = 0;      // of a block on this GPU
};

/// One form of the kernel.
struct Form {
  enum Code { as_written, machine_code, rewritten };

  std::string name;  // of its case
  Code code = as_written;
  ptx::Rewritten rewrite;
  Path counted = Path::global;  // whose hardware counters are read
};

struct Checked {
  std::string refusal;     // why it does not compile or start; if empty, the rest holds
  bool too_large = false;  // that is for want of room
  double ns = 0;
  Differences differences;
  bool varies = false;   // they were others on a second run
  int most_threads = 0;  // that a block of it can have
};

struct Timing {
  MeasureOptions options;
  bool cold = false;
};

inline constexpr const char* kSurveyStep = "survey";

/// Ends a request. `step` names the form that was running, or the survey, or nothing.
class ReplayFault : public std::runtime_error {
 public:
  explicit ReplayFault(const std::string& what, std::string form = "", bool memory = false)
      : std::runtime_error(what), step(std::move(form)), out_of_memory(memory) {}

  std::string step;
  bool out_of_memory;  // and then the message says where
};

class Replayer {
 public:
  virtual ~Replayer() = default;

  /// Comes first, if at all.
  virtual Survey survey() = 0;
  virtual Baseline baseline() = 0;
  /// Runs each from the state before the captured launch.
  virtual std::vector<Checked> check(const std::vector<Form>& forms) = 0;
  /// The run has a case for each, in their order.
  virtual Run time(const std::vector<Form>& forms, const Timing& timing) = 0;
};

/// A replayer says which form it is about to run, if any, and how many seconds that may take.
using BeginStep = std::function<void(const std::string& form, double seconds)>;

/// What a replayer leaves in `scratch` is there for the next one of that launch, after a crash.
using OpenReplayer = std::function<std::unique_ptr<Replayer>(
    const Subject& subject, const std::filesystem::path& scratch, const BeginStep& begin_step)>;

/// Runs a launch whose memory lacks these ranges, and returns the pages of them that it reaches.
/// With those it may reach more.
using Scout = std::function<std::vector<capture::Range>(const Subject& subject,
                                                        const std::vector<capture::Range>& untaken,
                                                        const BeginStep& begin_step)>;

/// Where launches are replayed. Each of these starts CUDA, so they are called in a Worker alone.
struct Bench {
  /// A run without cases. Throws NoGpuError or UnavailableError.
  std::function<Run()> describe;
  OpenReplayer open;
  Scout scout;
};

Bench gpu_bench(int device);

}  // namespace readpath::programs
