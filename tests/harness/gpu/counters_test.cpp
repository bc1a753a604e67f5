#include <gtest/gtest.h>

#include <readpath/harness/measure.hpp>
#include <readpath/harness/plan.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/model/errors.hpp>
#include <readpath/model/passes.hpp>

#include "bench/suite_named.hpp"
#include "gpu_test.hpp"

namespace readpath {
namespace {

using Counters = GpuTest;

bool is_hopper(const readpath::Run& run) {
  return run.context.gpu.compute_capability.starts_with("9.");
}

// Independent of the passes model: what k words, adjacent or a line apart, must cost.
std::optional<double> known_passes(const CaseId& id) {
  if (id.pattern != "divergent") return std::nullopt;
  const auto distinct = static_cast<double>(id.integer("distinct"));
  if (uses_constant_cache(parse_path(id.path))) return distinct;
  if (id.path == "shared") return id.integer("stride") == 1 ? 1 : distinct;
  return std::nullopt;
}

TEST_F(Counters, ConfirmTheLoadsAndThePasses) {
  const Sweep sweep{.axes = {{"bytes", {"128", "4096"}}, {"distinct", {"3", "32"}}}};
  readpath::Run run;
  try {
    run = measure(plan_run({suite_named("read")}, sweep, {}),
                  {.counters = CounterMode::on, .repetitions = 1});
  } catch (const UnavailableError& error) {
    GTEST_SKIP() << error.what();
  }

  int checked = 0;
  for (const CaseResult& result : run.cases) {
    SCOPED_TRACE(result.id.name());
    ASSERT_NE(result.status, Status::failed);
    if (result.status != Status::ok || result.id.has(key::kLoop)) continue;
    ++checked;
    const double measured = result.passes.measured.value_or(0);
    EXPECT_NEAR(result.details.at("loads_per_read"), 1, 0.01);
    if (const auto passes = known_passes(result.id)) {
      EXPECT_NEAR(measured / *passes, 1, 0.01);
    }
    const Path path = parse_path(result.id.path);
    const bool scattered = result.id.pattern == "random" || result.id.pattern == "zipf" ||
                           result.id.pattern == "linear";
    const bool is_modelled =
        is_staged(path) || uses_constant_cache(path) || (!scattered && path != Path::texture);
    if (is_hopper(run) && is_modelled) {
      EXPECT_NEAR(measured / result.passes.predicted.value_or(0), 1, 0.01);
    }
  }
  EXPECT_GT(checked, 80);
}

TEST_F(Counters, ShowUniformLoadsMissingOnlyInALongTable) {
  const Sweep sweep{.axes = {{"bytes", {"128", "4096"}}}};
  auto groups = plan_run({suite_named("read")}, sweep, {.paths = {"constant"}});
  keep_cases(groups, [](const CaseId& id) { return id.has(key::kLoop); });
  const auto run = measure(groups, {.repetitions = 1});
  if (!run.context.counters_note.empty() || !is_hopper(run))
    GTEST_SKIP() << "needs Hopper's counters";
  ASSERT_EQ(run.cases.size(), 2);
  EXPECT_LT(run.cases[0].details.at("uniform_misses_per_read"), 0.001);
  EXPECT_GT(run.cases[1].details.at("uniform_misses_per_read"), 0.01);
}

}  // namespace
}  // namespace readpath
