#include "isolated.hpp"

#include <nlohmann/json.hpp>

#include <readpath/model/result_file.hpp>

#include "programs/capture/format/record_json.hpp"
#include "system/private_folder.hpp"
#include "worker.hpp"

#define READPATH_SENT NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE

namespace readpath {

READPATH_SENT(MeasureOptions, device, counters, repetitions, repetition_ns, warm_up_ns)

namespace ptx {
READPATH_SENT(Fill, table, first, bytes, symbol, at)
READPATH_SENT(Texture, symbol, bytes, texel_bytes)
READPATH_SENT(Rewritten, ptx, dynamic_shared_bytes, fills, textures)
READPATH_SENT(Difference, bytes, sums, largest, has_sums)
READPATH_SENT(Range, low, high)
READPATH_SENT(Probe, table, load)

// There are many, so they travel as they lie in memory.
inline void to_json(nlohmann::json& json, const ProbeReads& seen) {
  const auto* first = reinterpret_cast<const char*>(seen.samples.data());
  json = {seen.probe, seen.reads, seen.offsets, seen.level,
          std::string(first, seen.samples.size() * sizeof(SampledRead))};
}
inline void from_json(const nlohmann::json& json, ProbeReads& seen) {
  const auto& bytes = json.at(4).get_ref<const std::string&>();
  seen = {json.at(0), json.at(1), json.at(2), json.at(3),
          std::vector<SampledRead>(bytes.size() / sizeof(SampledRead))};
  bytes.copy(reinterpret_cast<char*>(seen.samples.data()), bytes.size());
}
}  // namespace ptx

namespace programs {

READPATH_SENT(Survey, reads, written)
READPATH_SENT(Baseline, ns, spread, changes_nothing, differs_from_program, shared_limit)
READPATH_SENT(Form, name, code, rewrite, counted)
READPATH_SENT(Checked, refusal, too_large, ns, differences, varies, most_threads)
READPATH_SENT(Timing, options, cold)

namespace {

// CBOR holds any bytes, and infinity.
std::string packed(const nlohmann::json& json) {
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  return bytes;
}

class IsolatedReplayer : public Replayer {
 public:
  IsolatedReplayer(const Bench& bench, const Subject& subject)
      : worker_([this, &bench, subject](const std::string& request, const BeginStep& begin_step) {
          if (!in_child_) in_child_ = bench.open(subject, scratch_.path(), begin_step);
          return packed(answer(nlohmann::json::from_cbor(request)));
        }) {}

  Survey survey() override { return ask(Request::survey); }
  Baseline baseline() override { return ask(Request::baseline); }
  std::vector<Checked> check(const std::vector<Form>& forms) override {
    return ask(Request::check, forms);
  }
  Run time(const std::vector<Form>& forms, const Timing& timing) override {
    return parse_run(ask(Request::time, forms, timing).get<std::string>(), "the replay");
  }

 private:
  enum class Request { survey, baseline, check, time };

  nlohmann::json ask(Request request, const std::vector<Form>& forms = {},
                     const Timing& timing = {}) {
    return nlohmann::json::from_cbor(worker_.ask(packed({request, forms, timing})));
  }

  nlohmann::json answer(const nlohmann::json& request) {
    switch (request.at(0).get<Request>()) {
      case Request::survey:
        return in_child_->survey();
      case Request::baseline:
        return in_child_->baseline();
      case Request::check:
        return in_child_->check(request.at(1));
      case Request::time:
        break;
    }
    return readpath::to_json(in_child_->time(request.at(1), request.at(2)));
  }

  const PrivateFolder scratch_;
  std::unique_ptr<Replayer> in_child_;
  Worker worker_;
};

}  // namespace

Run describe_isolated(const Bench& bench) try {
  Worker worker(
      [&](const std::string&, const BeginStep&) { return readpath::to_json(bench.describe()); });
  return parse_run(worker.ask(""), "the GPU");
} catch (const ReplayFault& fault) {
  throw UnavailableError(fault.what());
}

std::unique_ptr<Replayer> open_isolated(const Bench& bench, const Subject& subject) {
  return std::make_unique<IsolatedReplayer>(bench, subject);
}

std::vector<capture::Range> scout_isolated(const Bench& bench, const Subject& subject,
                                           const std::vector<capture::Range>& untaken) {
  Worker worker([&](const std::string&, const BeginStep& begin_step) {
    return packed(bench.scout(subject, untaken, begin_step));
  });
  return nlohmann::json::from_cbor(worker.ask(""));
}

}  // namespace programs
}  // namespace readpath
