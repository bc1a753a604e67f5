#include "launch_costs.hpp"

#include <algorithm>
#include <cmath>

namespace readpath {
namespace {

constexpr std::int64_t kMostReadsTried = 1 << 20;
constexpr double kPassBytes = cache::kLineBytes;
constexpr double kIssuedPerCycle = 4;

// Fitted on Hopper, to the kernels of set `fitted`.
constexpr double kOtherInstructions = 10;  // that make an index, and use the value
constexpr double kWideAddress = 2;         // further issue slots, for a multiply-add of 64 bits
constexpr double kL2BytesPerCycle = 72;    // into each SM, when all ask for the same table
constexpr double kReplicatingPasses = 1.2;
constexpr double kLoneIssueCycles = 0.6;
constexpr double kFmaCycles = 4;
constexpr double kReadsInFlight = 8;
constexpr double kPassLatency = 3;  // of each pass after the first, in passes of shared memory
constexpr double kConstantPassLatency = 11;
constexpr double kIssueOverlap = 4;  // as powers: the higher, the closer to the plain maximum
constexpr double kBlockOverlap = 2.5;

// The same, in L2 latencies.
constexpr double kWaitPerStreamedBit = 0.02;  // up to kMostBitsAwaited; wider loads wait no longer
constexpr int kMostBitsAwaited = 16;
constexpr double kBlockStartAndEnd = 7;
constexpr double kRoundTripToL1 = 0.25;
constexpr double kRoundTripToL2 = 0.75;
constexpr double kCopyFromL2 = 2;
constexpr double kAsyncRound = 0.05;
constexpr double kReplicatingRound = 0.35;
constexpr double kFirstMiss = 1.3;

double smooth_max(double a, double b, double power) {
  return std::pow(std::pow(a, power) + std::pow(b, power), 1 / power);
}

}  // namespace

LaunchModel::LaunchModel(const Profile& profile, Question question, const Run& run, L2Costs l2)
    : profile_(profile),
      question_(std::move(question)),
      gpu_(run.context.gpu),
      l2_(l2),
      pass_(pass_cycles_of(run)),
      latencies_(latencies_of(profile, run, l2)),
      blocks_(static_cast<double>(blocks_of_busiest_sm(question_, gpu_))),
      warps_(static_cast<double>(question_.access.block) / kWarpSize) {}

LaunchModel::Step LaunchModel::one_read(const Candidate& candidate, Work work) const {
  const Access& access = question_.access;
  const double cycles = candidate.cycles.median;
  const bool is_constant = uses_constant_cache(candidate.path);
  const double latency = knows_latencies() ? latencies_.at(candidate.path) : 0;
  if (access.pattern == Pattern::fixed) return {cycles, 0};
  if (access.at_counter) {
    // Its other work is to load a sample for each entry, as filters do.
    const bool samples = work == Work::other || question_.loads_samples();
    const double own = samples ? profile_.loads * pass_ : 0;
    const bool competes = !is_constant && candidate.path != Path::texture;
    return {competes ? cycles + own : std::max(cycles, own),
            profile_.loads * (kFmaCycles + latency / kReadsInFlight)};
  }

  const double wide_address = home_of(candidate.path) == Home::global ? kWideAddress : 0;
  const double instructions = work == Work::other
                                  ? candidate.instructions + wide_address + kOtherInstructions
                                  : profile_.loads + 1;
  const double waits = std::min(access.stream_bits, kMostBitsAwaited) * kWaitPerStreamedBit;
  const double later_passes = std::max(candidate.passes.value_or(1) - 1, 0.0);
  const double read = is_constant ? std::max(latency + later_passes * kConstantPassLatency, cycles)
                                  : latency + later_passes * kPassLatency * pass_;
  return {smooth_max(cycles, instructions / kIssuedPerCycle, kIssueOverlap),
          instructions * kLoneIssueCycles + (question_.dependent ? read : read / kReadsInFlight) +
              waits * l2_.latency};
}

// As Table's open() fills a block's copy.
LaunchModel::Step LaunchModel::staging(Path path) const {
  const Access& access = question_.access;
  const auto bytes = static_cast<double>(access.bytes());
  if (!is_staged(path)) return {};
  if (home_of(path) == Home::lanes) {
    return {warps_ * std::ceil(bytes / kPassBytes) * pass_, kRoundTripToL1 * l2_.latency};
  }
  const bool replicates = home_of(path) == Home::shared_per_lane;
  const Staging way = replicates ? Staging::wide : staging_of(question_, gpu_);
  if (way == Staging::bulk || way == Staging::async_from_l2) {
    const double fetching = bytes / kL2BytesPerCycle * pass_;
    return {way == Staging::bulk ? 0 : bytes / kPassBytes * pass_,
            kCopyFromL2 * l2_.latency + fetching, fetching};
  }
  // Later blocks find the table in L1, if their copies leave room for it.
  const std::int64_t copies = occupancy_of(path, question_, gpu_).blocks_per_sm *
                              static_cast<std::int64_t>(shared_bytes_of(path, question_));
  const bool stays = copies + access.bytes() <= gpu_.shared_bytes_per_sm;

  const auto stored =
      static_cast<double>(shared_bytes_for(path, access.element.bytes, access.entries));
  const double loads =
      bytes / static_cast<double>(replicates ? word_bytes(access.element.bytes) : 16);
  const double passes = (bytes + stored) / kPassBytes * (replicates ? kReplicatingPasses : 1);
  const double fetching = stays ? 0 : bytes / kBurstLines.line_bytes * l2_.burst;
  const double round =
      (stays ? kRoundTripToL1 : kRoundTripToL2) + (replicates ? kReplicatingRound : 0);
  const double later_rounds = std::ceil(loads / access.block) - 1;
  return {std::max(passes * pass_, fetching),
          (round + later_rounds * (way == Staging::async ? kAsyncRound : round)) * l2_.latency};
}

// A block by itself takes all its steps in turn. Blocks that share an SM hide one another's waits.
double LaunchModel::launch_cycles(Path path, Step staging, Step reads) const {
  const double busy = staging.busy + reads.busy;
  const double alone = std::max(staging.busy, staging.waiting) + reads.busy + reads.waiting +
                       kBlockStartAndEnd * l2_.latency;
  const double resident =
      std::min(static_cast<double>(occupancy_of(path, question_, gpu_).blocks_per_sm), blocks_);
  const double others = busy * std::pow(std::pow(resident, kBlockOverlap) - 1, 1 / kBlockOverlap);
  return std::max(smooth_max(alone, others, kBlockOverlap) / resident, staging.fetching) * blocks_;
}

// Reads through L1 fetch only what they touch, while other warps read what has come.
double LaunchModel::with_first_misses(double cycles, double reads_per_thread) const {
  const double words = reads_per_thread * profile_.loads;
  if (question_.access.at_counter) {  // all warps wait for the same lines
    const double bytes = std::min(4 * words, static_cast<double>(profile_.access.bytes()));
    return cycles + std::ceil(bytes / kBurstLines.line_bytes) * l2_.latency;
  }
  const double sectors =
      std::min(sectors_touched(profile_.lines, words * blocks_ * warps_),
               static_cast<double>(gpu_.shared_bytes_per_sm) / kL1Lines.sector_bytes);
  return std::hypot(cycles, sectors * l2_.burst) + kFirstMiss * l2_.latency;
}

double LaunchModel::bare_ns() const {
  return launch_cycles(Path::global, {}, {}) * 1e3 / gpu_.clock_mhz;
}

LaunchCost LaunchModel::cost(const Candidate& candidate, std::int64_t reads_per_thread,
                             Work work) const {
  const double ns_per_cycle = 1e3 / gpu_.clock_mhz;
  const auto count = static_cast<double>(reads_per_thread);
  const Step read = one_read(candidate, work);
  const Step reads = {read.busy * count * warps_, read.waiting * count};
  const double unstaged = launch_cycles(candidate.path, {}, reads);
  const double staged = launch_cycles(candidate.path, staging(candidate.path), reads);
  const double reading = uses_l1(candidate.path) ? with_first_misses(unstaged, count) : unstaged;
  // The first block's table comes from L2.
  const double first = is_staged(candidate.path) ? kFirstMiss * l2_.latency : 0;
  return {reading * ns_per_cycle - bare_ns(), (staged - unstaged + first) * ns_per_cycle};
}

std::optional<std::int64_t> LaunchModel::payback(const Candidate& staged,
                                                 const std::vector<Candidate>& rivals) const {
  std::optional<std::int64_t> first;
  for (std::int64_t reads = 1; reads <= kMostReadsTried; reads += 1 + reads / 16) {
    const bool ahead = std::all_of(rivals.begin(), rivals.end(), [&](const Candidate& rival) {
      return cost(staged, reads, Work::other).total() < cost(rival, reads, Work::other).total();
    });
    first = ahead ? std::optional(first.value_or(reads)) : std::nullopt;
  }
  return first;
}

}  // namespace readpath
