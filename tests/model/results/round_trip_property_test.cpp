#include <cmath>

#include <readpath/model/numbers.hpp>
#include <readpath/model/result_file.hpp>
#include <readpath/model/trace_file.hpp>

#include "property.hpp"
#include "sample_run.hpp"
#include "tests/model/traces/parse_trace.hpp"

namespace readpath {
namespace {

template <class Number>
Number any_in(Number low, Number end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, end));
}

double any_figure() { return std::ldexp(any_in(1, 1 << 30), any_in(-60, 40)); }

std::string any_text() {
  const std::vector<std::string> pieces = {"a", "\"",     "\\",         "\n",
                                           "[", "\u00e9", "\U0001F600", std::string(1, '\0')};
  std::string text;
  for (int i = any_in(0, 8); i > 0; --i) text += pieces[any_in<std::size_t>(0, pieces.size())];
  return text;
}

CaseResult any_case(std::int64_t serial) {
  CaseResult result{
      .id = {"s", "p", "q", {{"z", serial}, {"a", any_figure() / 1e9}, {"via", "x:y"}}},
      .status = static_cast<Status>(any_in(0, 3)),
      .reason = any_text(),
      .verified = any_in(0, 2) == 1,
      .flags = {any_text()},
      .details = {{any_text(), -any_figure()}}};
  if (any_in(0, 2) == 1) result.cycles = estimate_median({any_figure(), any_figure()});
  if (any_in(0, 2) == 1) result.counters = Figures{{any_text(), std::round(any_figure())}};
  return result;
}

TEST(RoundTrip, ARunReadsBackAsWritten) {
  expect_property([] {
    auto run = sample_run();
    run.context.command = any_text();
    run.context.labels[any_text()] = any_text();
    run.cases.clear();
    for (int i = any_in(0, 5); i > 0; --i) run.cases.push_back(any_case(i));

    const auto read = parse_run(to_json(run), "run.json");
    RC_ASSERT(to_json(read) == to_json(run));
    RC_ASSERT(read.context.command == run.context.command);
    RC_ASSERT(read.cases.size() == run.cases.size());
    for (std::size_t i = 0; i < run.cases.size(); ++i) {
      const CaseResult& before = run.cases[i];
      const CaseResult& after = read.cases[i];
      RC_ASSERT(after.id.name() == before.id.name() && after.status == before.status);
      RC_ASSERT(after.reason == before.reason && after.counters == before.counters);
      RC_ASSERT(after.cycles.has_value() == before.cycles.has_value());
      const double median = before.cycles.value_or(Estimate()).median;
      RC_ASSERT(std::abs(after.cycles.value_or(Estimate()).median - median) <= 1e-6 * median);
    }
  });
}

TEST(RoundTrip, ASizeReadsBackAsPrinted) {
  expect_property([] {
    const std::int64_t bytes = any_in<std::int64_t>(1, 1 << 20) << any_in(0, 30);
    RC_ASSERT(parse_size(format_size(bytes), "size") == bytes);
  });
}

TEST(RoundTrip, EveryIndexOfATraceReachesItsLane) {
  expect_property([] {
    const auto per_thread = any_in<std::size_t>(1, 5);
    const auto width = any_in(0, 2) == 0 ? std::size_t{1} : std::size_t{kWarpSize};
    const char separator = ",;\t |"[any_in(0, 5)];
    std::vector<std::uint32_t> indices(any_in<std::size_t>(1, 200));
    std::string text;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      indices[i] = any_in(1U, 1U << 30);
      text += std::to_string(indices[i]) + ((i + 1) % width == 0 ? '\n' : separator);
    }
    const Trace trace =
        parse_trace(text, "t", {.indices_per_thread = static_cast<std::int64_t>(per_thread)}).trace;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const std::size_t thread = i / per_thread;
      const std::size_t read = thread / kWarpSize * per_thread + i % per_thread;
      RC_ASSERT(trace.at(read)[thread % kWarpSize] == indices[i]);
    }
  });
}

}  // namespace
}  // namespace readpath
