#include "judge.hpp"

#include <chrono>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>

#include "programs/plan/trials/case_names.hpp"
#include "programs/plan/trials/kernel_trial.hpp"
#include "programs/plan/trials/launch_trial.hpp"
#include "programs/plan/trials/reads.hpp"
#include "programs/plan/verdict/whole_program.hpp"

namespace readpath::programs {
namespace {

constexpr double kLeastShareWithoutTables = 0.01;
constexpr std::chrono::seconds kCoarsestFileTime{2};

// A kernel that was not captured may still read the tables of those that were. If its own PTX was
// never looked for, another kernel's may hold it.
void find_code(Candidate& candidate, const capture::Capture& capture, CodeShelf& shelf) {
  const capture::Kernel& captured = *candidate.captured;
  for (const capture::Kernel& other : capture.kernels) {
    const bool may_hold_it = captured.ptx != 0
                                 ? &other == &captured
                                 : captured.image == 0 || captured.image == other.image;
    if (!may_hold_it || !shelf.has(other.ptx)) continue;
    const ModuleCode& code = shelf.code(other.ptx);
    candidate.kernel = code.find(captured.name);
    if (candidate.kernel == nullptr) continue;
    candidate.code = &code;
    candidate.record.language = candidate.kernel->language;
    candidate.record.tables = describe_tables(code.module, *candidate.kernel);
    return;
  }
  if (!captured.launches.empty())
    throw InputError("the capture's PTX lacks a kernel that it names");
}

Obstacle obstacle_to_replay(const Candidate& candidate, const Inquiry& inquiry) {
  const capture::Kernel& captured = *candidate.captured;
  if (!inquiry.wishes.wants_kernel(captured.name)) return {Obstacle::not_selected};
  if (captured.launches.empty()) return captured.obstacle;
  if (inquiry.launch != 0 && inquiry.launch != captured.launches[0].number) {
    return {Obstacle::other_launch};
  }
  if (has_only_pointers(*candidate.kernel) && !inquiry.wishes.narrows() &&
      candidate.record.time_share.value_or(1) < kLeastShareWithoutTables) {
    return {Obstacle::small_share};
  }
  return obstacle_in(*candidate.kernel, inquiry.wishes);
}

Candidate candidate_for(const capture::Kernel& captured, const capture::Capture& capture,
                        const Inquiry& inquiry, CodeShelf& shelf) {
  Candidate candidate{
      .captured = &captured,
      .record = {ptx::short_name(captured.name), captured.name, ptx::demangle(captured.name),
                 captured.launch_count, captured.time_ns},
      .folder = inquiry.folder};
  if (captured.time_ns > 0) candidate.record.time_share = captured.time_ns / capture.time_ns;
  find_code(candidate, capture, shelf);
  candidate.record.obstacle = obstacle_to_replay(candidate, inquiry);
  return candidate;
}

// Now that the source has given its names.
void apply_table_names(Candidate& candidate, const Wishes& wishes) {
  if (candidate.record.obstacle || wishes.wants_copies_of(*candidate.kernel)) return;
  for (std::size_t i = 0; i < candidate.record.tables.size(); ++i) {
    if (wishes.wants(candidate.kernel->tables[i], candidate.record.tables[i].in_source)) return;
  }
  candidate.record.obstacle = {Obstacle::not_selected};
}

Run try_kernels(std::vector<Candidate>& candidates, const Inquiry& inquiry,
                const TrialSetting& setting) {
  std::vector<Candidate*> waiting;
  for (Candidate& candidate : candidates) {
    if (!candidate.record.obstacle) waiting.push_back(&candidate);
  }
  Run run;
  std::set<std::string> names;
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    KernelRecord& kernel = waiting[i]->record;
    if (i > 0 && !setting.goes_on()) {
      kernel.obstacle = {Obstacle::out_of_time};
      continue;
    }
    if (inquiry.progress) inquiry.progress(kernel.name, i, waiting.size());
    std::string name = plain_name(kernel.name);
    while (!names.insert(name).second) name += '_';
    append_run(run, try_kernel(*waiting[i], name, setting));
  }
  return run;
}

}  // namespace

Judgement judge(const capture::Capture& capture, const Inquiry& inquiry, CodeShelf& shelf,
                const Bench& bench, Source& source) {
  std::vector<Candidate> candidates;
  candidates.reserve(capture.kernels.size());
  for (const capture::Kernel& captured : capture.kernels) {
    candidates.push_back(candidate_for(captured, capture, inquiry, shelf));
  }
  learn(candidates, capture, inquiry.assumptions, source);
  for (Candidate& candidate : candidates) apply_table_names(candidate, inquiry.wishes);

  const auto began = std::chrono::steady_clock::now();
  const auto goes_on = [&] {
    return std::chrono::steady_clock::now() - began <
               std::chrono::duration<double>(inquiry.seconds) &&
           !(inquiry.should_stop && inquiry.should_stop());
  };
  const TrialSetting setting{capture,           inquiry.folder,       bench,   inquiry.wishes,
                             inquiry.measuring, inquiry.saves_traces, goes_on, source};
  Judgement judgement{{.program = capture.program,
                       .program_exit = capture.program_exit,
                       .stopped = capture.stopped,
                       .time_ns = capture.time_ns,
                       .launched = !capture.kernels.empty(),
                       .faults = capture.faults},
                      try_kernels(candidates, inquiry, setting)};
  Record& record = judgement.record;
  if (inquiry.should_stop && inquiry.should_stop()) return judgement;
  reach_verdicts(candidates, source, setting, record);
  for (Candidate& candidate : candidates) {
    if (candidate.record.obstacle.kind == Obstacle::not_selected) continue;
    record.kernels.push_back(std::move(candidate.record));
  }
  if (record.kernels.empty() && record.launched && !record.has_failure()) {
    throw InputError(fmt::format(
        "--kernel and --table match none of {} launched; `readpath scan` lists the names",
        counted(capture.kernels.size(), "kernel")));
  }
  if (!judgement.run.cases.empty()) record.missing_parser = source.missing_parser();
  return judgement;
}

std::optional<std::filesystem::file_time_type> built_at(const capture::Capture& capture) {
  std::int64_t latest = 0;
  for (const capture::Kernel& kernel : capture.kernels) {
    if (!kernel.launches.empty()) latest = std::max(latest, kernel.built_at);
  }
  if (latest == 0) return std::nullopt;
  return std::chrono::file_clock::from_sys(std::chrono::system_clock::from_time_t(latest) +
                                           kCoarsestFileTime);
}

}  // namespace readpath::programs
