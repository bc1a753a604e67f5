#include "reuse.hpp"

#include <algorithm>

#include <readpath/bench/suites.hpp>
#include <readpath/harness/seeded.hpp>
#include <readpath/model/case_keys.hpp>

#include "common/listed_paths.hpp"
#include "common/word_tables.hpp"
#include "staging.hpp"

namespace readpath {
namespace {

constexpr std::int64_t kDefaultBytes = 1024;
constexpr std::int64_t kMostBytes = 256 << 10;  // more than any GPU can stage
constexpr std::int64_t kMostReads = 4096;
// Blocks repeat after this many. A prime, so that those on one SM differ.
constexpr std::uint32_t kDistinctBlocks = 13;

template <class Indices>
std::uint32_t checksum_of(const ReuseData& data, std::uint32_t thread) {
  const auto sum_of = [&](std::uint32_t batch, std::uint32_t reads) {
    const IndexBatch indices = Indices::batch(data.job.plan, {thread, 0}, batch);
    std::uint32_t sum = 0;
    for (std::uint32_t i = 0; i < reads; ++i) sum += data.table[indices.at[i]];
    return sum;
  };
  std::uint32_t checksum = 0;
  std::uint32_t sum = 0;
  for (std::uint32_t step = 0; step < data.job.reads / kBatch; ++step) {
    if (step % kReuseHold == 0) sum = sum_of(step / kReuseHold, kBatch);
    checksum = with_batch(checksum, sum);
  }
  const std::uint32_t left = data.job.reads % kBatch;
  return left == 0 ? checksum : with_batch(checksum, sum_of(data.job.plan.batches - 1, left));
}

Group group_for(const CaseId& model, const std::vector<Path>& paths) {
  std::vector<CaseId> cases = cases_on(paths, model);
  cases.push_back(via(cases_on({Path::shared}, model)[0], "one_thread"));
  return {cases, [model](const Gpu& gpu) {
            require_at_most(kMostBytes, model);
            return reuse_trials(std::make_shared<const ReuseData>(model, gpu));
          }};
}

CaseId model_of(Pattern pattern, std::int64_t bytes, std::int64_t reads, const std::string& cache) {
  return {
      "reuse", "", name_of(pattern), {key::kBytes(bytes), key::kReads(reads), key::kCache(cache)}};
}

std::vector<Group> reuse_groups(const Sweep& sweep) {
  std::vector<Path> paths = {Path::constant, Path::shared, Path::global};
  if (sweep.quick && sweep.axes.empty()) {
    return {group_for(model_of(Pattern::random, kDefaultBytes, 20, "warm"), paths)};
  }
  const auto warm =
      sweep.integers(key::kReads.name, {1, 4, 16, 64, 256, 1024, 4096}, 1, kMostReads);
  const auto cold = sweep.integers(key::kReads.name, {1, 16, 256, 4096}, 1, kMostReads);
  std::vector<Group> groups;
  for (const std::int64_t bytes : word_table_sizes(sweep, "reuse", {kDefaultBytes})) {
    if (!sweep.axes.empty()) paths = listed_paths(bytes);
    for (const Pattern pattern : {Pattern::uniform, Pattern::random}) {
      for (const std::int64_t reads : warm) {
        groups.push_back(group_for(model_of(pattern, bytes, reads, "warm"), paths));
      }
      for (const std::int64_t reads : cold) {
        groups.push_back(group_for(model_of(pattern, bytes, reads, "cold"), paths));
      }
    }
  }
  if (sweep.axes.contains(key::kReads.name)) return groups;
  for (const std::int64_t bytes :
       word_table_sizes(sweep, "reuse", {4 << 10, 12 << 10, 32 << 10, 64 << 10, 128 << 10})) {
    groups.push_back(staging_group(bytes));
  }
  return groups;
}

}  // namespace

ReuseData::ReuseData(const CaseId& id, const Gpu& gpu)
    : blocks(static_cast<std::uint32_t>(gpu.sms) * kReuseBlocksPerSm) {
  job.reads = static_cast<std::uint32_t>(id.at(key::kReads));
  job.plan.slots = static_cast<std::uint32_t>(id.at(key::kBytes) / 4);
  job.plan.batches = job.reads / (kBatch * kReuseHold) + 2;  // the last two may be read in part
  job.plan.threads = std::min(blocks, kDistinctBlocks) * kReuseBlock;
  // Each group has its own contents, so that what the one before left on the device cannot pass.
  for (const char letter : id.group_name()) job.plan.seed = scramble(job.plan.seed + letter);
  table = seeded_bits<std::uint32_t>(job.plan.slots, job.plan.seed);

  const bool uniform = parse_pattern(id.pattern) == Pattern::uniform;
  for (std::uint32_t thread = 0; thread < job.plan.threads; ++thread) {
    expected.push_back(uniform ? checksum_of<pattern::Uniform>(*this, thread)
                               : checksum_of<pattern::Random>(*this, thread));
  }
}

Suite reuse_suite() {
  Suite suite{"reuse", {key::kBytes.name, key::kReads.name}, reuse_groups};
  suite.info.title = "Reuse, and when staging pays";
  suite.info.description = "The time of a whole launch, staging included.";
  suite.info.finding = Finding::break_even;
  suite.info.controls = {kStagingLimit};
  return suite;
}

}  // namespace readpath
