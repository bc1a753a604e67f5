#include <algorithm>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/case_keys.hpp>

#include "candidates.hpp"
#include "conclusion.hpp"
#include "cost_model/launch/upload_costs.hpp"
#include "measurements.hpp"

namespace readpath {
namespace {

constexpr double kEmptyLaunchNs = 3000;  // assumed; a predicted bare launch includes it
constexpr const char* kOtherWork = "";   // the plain cases of suite launch

[[noreturn]] void refuse(const Advice& advice, const std::string& source, const std::string& what) {
  if (advice.measured) throw UnavailableError("this GPU gave no " + what);
  throw lacks(source, what);
}

void add_uploads(Advice& advice, const Run& run, const std::string& source) {
  const std::optional<std::int64_t> launches = advice.question.launches_per_update;
  bool firm = true;
  advice.upload_measured = advice.measured;
  for (Candidate& candidate : advice.ranking) {
    const bool every_launch = travels_with_launch(candidate.path);
    if (!launches && !every_launch) continue;
    const auto upload = upload_of(candidate.path, advice.question.access.bytes(), run);
    if (!upload && launches) refuse(advice, source, "measurements of updates");
    if (!upload) {
      advice.warnings.push_back(
          name_of(candidate.path) +
          "'s total leaves out sending the table with every launch, as the run lacks suite "
          "update.");
      continue;
    }
    candidate.cost->upload = upload->ns / static_cast<double>(every_launch ? 1 : *launches);
    candidate.least_cost->upload = candidate.cost->upload;
    advice.upload_measured = advice.upload_measured && upload->exact;
    firm = firm && upload->firm;
  }
  if (!launches && firm) return;
  advice.notes.push_back(
      std::string("Uploads are timed on a stream from pageable memory, at the host's pace, and may "
                  "overlap a long kernel.") +
      (firm ? "" : " Some of these timings are flagged, so take them as rough."));
}

// The cases of suite launch for one table.
class TimedLaunch {
 public:
  TimedLaunch(const Run& run, const Access& access) {
    const CaseId table{"", "", name_of(access.pattern), params_of(measured_table(access))};
    for (const CaseResult& result : run.cases) {
      const CaseId& id = result.id;
      if (id.suite != "launch" || id.pattern != table.pattern) continue;
      if (params_of(access_of(id)) == table.params) cases_.push_back(&result);
    }
  }

  const CaseResult* find(Path path, std::string_view via) const {
    const auto found = std::ranges::find_if(cases_, [&](const CaseResult* one) {
      return one->id.path == name_of(path) && one->id.get(key::kVia) == via;
    });
    return found == cases_.end() ? nullptr : *found;
  }

  std::optional<double> ns(Path path, std::string_view via) const {
    const CaseResult* one = find(path, via);
    return one != nullptr && one->time_ns ? std::optional(one->time_ns->median) : std::nullopt;
  }

 private:
  std::vector<const CaseResult*> cases_;
};

void exclude_unlaunched(Advice& advice, const TimedLaunch& timed, const char* least) {
  for (const Path path : kAllPaths) {
    const char* via = timed.ns(path, kOtherWork) ? least : kOtherWork;
    if (timed.ns(path, via) || std::ranges::count(advice.ranking, path, &Candidate::path) == 0) {
      continue;
    }
    const CaseResult* one = timed.find(path, via);
    const bool failed = one != nullptr && one->status == Status::failed;
    exclude(advice, path,
            name_of(path) + (failed ? " FAILED: " : " could not be launched in this shape: ") +
                (one != nullptr ? one->reason : "it was not measured"));
  }
  if (advice.ranking.empty()) throw UnavailableError("no path could be launched in this shape");
}

// Returns the time of the launch without reads, which is taken off. Nothing if it was not measured.
std::optional<double> add_timed_costs(Advice& advice, const Run& run) {
  const Question& question = advice.question;
  const TimedLaunch timed(run, question.access);
  const std::optional<double> bare = timed.ns(Path::global, kNoReads);
  if (!advice.measured || !bare) return std::nullopt;
  // A check that 0.2.0 saved has only the plain cases.
  const bool has_range = timed.find(Path::global, kOnlyReads) != nullptr;
  const char* least = has_range && !question.loads_samples() ? kOnlyReads : kOtherWork;
  exclude_unlaunched(advice, timed, least);

  // A very long launch was measured shorter.
  const CaseId& id = timed.find(Path::global, kNoReads)->id;
  const double words = question.access.at_counter ? as_words(question.access).loads : 1;
  const double more_threads = std::max(
      static_cast<double>(*question.threads) / static_cast<double>(id.at(key::kThreads)), 1.0);
  const double more_reads =
      static_cast<double>(question.reads()) * words / static_cast<double>(id.at(key::kReads));
  if (more_threads > 1 || more_reads > 1) {
    advice.notes.push_back(fmt::format("The launch was measured with {} of {}, and scaled.",
                                       counted(id.at(key::kThreads), "thread"),
                                       counted(id.at(key::kReads), "read")));
  }

  const auto cost_of = [&](Path path, std::string_view via) -> LaunchCost {
    const double whole = std::max(*timed.ns(path, via) - *bare, 0.0);
    // For param this is the size of the argument, which the upload prices.
    const double before_reads =
        std::clamp(timed.ns(path, kNoReads).value_or(*bare) - *bare, 0.0, whole);
    return {(whole - before_reads) * more_reads * more_threads,
            is_staged(path) ? before_reads * more_threads : 0};
  };
  for (Candidate& candidate : advice.ranking) {
    candidate.cost = cost_of(candidate.path, kOtherWork);
    candidate.least_cost = cost_of(candidate.path, least);
    for (const std::string& flag : timed.find(candidate.path, kOtherWork)->flags) {
      if (std::ranges::count(candidate.flags, flag) == 0) candidate.flags.push_back(flag);
    }
  }
  advice.totals_measured = true;
  return *bare * more_threads;
}

}  // namespace

double add_totals(Advice& advice, const std::optional<LaunchModel>& model, const Run& run,
                  const std::string& source) {
  std::optional<double> bare_ns = add_timed_costs(advice, run);
  if (!bare_ns) {
    if (!model) refuse(advice, source, "steady measurements of L2's latency and rate");
    if (!model->knows_latencies()) {
      if (advice.question.dependent) refuse(advice, source, "the latency of each path");
      advice.notes.emplace_back(
          "The run lacks the latency of some path, so totals assume warps enough to hide it.");
    }
    for (Candidate& candidate : advice.ranking) {
      candidate.cost = model->cost(candidate, advice.question.reads(), Work::other);
      candidate.least_cost = model->cost(candidate, advice.question.reads(), Work::only_reads);
    }
    bare_ns = kEmptyLaunchNs + model->bare_ns();
  }
  add_uploads(advice, run, source);
  return *bare_ns;
}

}  // namespace readpath
