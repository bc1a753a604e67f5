#include "imaginary_program.hpp"

#include <iterator>
#include <sstream>

#include <unistd.h>

#include <readpath/model/case_keys.hpp>
#include <readpath/model/result_file.hpp>

#include "imaginary_gpu.hpp"

namespace readpath::imaginary {
namespace {

namespace fs = std::filesystem;

// Opening a group tells its table, as a case's name cannot hold a trace.
Group group_for(const std::vector<CaseId>& cases, const Access& access, Access& opened) {
  return {cases, [access, &opened](const Gpu&) {
            opened = access;
            return TrialFactory();
          }};
}

std::vector<CaseId> cases_of(const CaseId& swept, const Access& access) {
  CaseId model{swept.suite, "", swept.pattern, params_of(access)};
  if (swept.suite != "launch") return cases_on(all_paths(), model);
  model.params.insert(model.params.end(),
                      {key::kThreads(swept.at(key::kThreads)), key::kReads(swept.at(key::kReads))});
  std::vector<CaseId> cases = cases_on(all_paths(), model);
  for (const CaseId& id : cases_on(all_paths(), model)) {
    cases.push_back(via(id, kNoReads));
    cases.push_back(via(id, kOnlyReads));
  }
  return cases;
}

Suite table_suite(const std::string& name, Access& opened) {
  const auto groups = [name, &opened](const Sweep& sweep) {
    std::vector<Group> all;
    for (const std::int64_t bytes : sweep.integers("bytes", {48, 256}, 1, 1 << 30)) {
      CaseId id{name, "", "", {{"bytes", bytes}}};
      for (const auto& [key, values] : sweep.axes) id.params.emplace_back(key, values[0]);
      for (const std::string_view pattern : kPatternNames) {
        if (name == "latency" && pattern != "uniform") continue;
        id.pattern = pattern;
        Access access = access_of(id);
        access.trace = sweep.trace;
        all.push_back(group_for(cases_of(id, access), access, opened));
        access.at_counter = access.pattern == Pattern::sequential;
        if (access.at_counter) all.push_back(group_for(cases_of(id, access), access, opened));
      }
    }
    return all;
  };
  return {name,
          {"element", "bytes", "distinct", "stride", "skew", "block", "stream_bits", "threads",
           "reads", "dependent", "shared_budget"},
          groups};
}

Suite update_suite(Access& opened) {
  const auto groups = [&opened](const Sweep& sweep) {
    std::vector<Group> all;
    for (const std::int64_t bytes : sweep.integers("bytes", {}, 4, 1 << 20)) {
      std::vector<CaseId> cases =
          cases_on({Path::param, Path::constant, Path::global, Path::texture},
                   {"update", "", "uniform", {{"bytes", bytes}, {"launch", "stream"}}});
      cases.push_back(via(cases.back(), "rewrite"));
      all.push_back(group_for(cases, table(bytes, Pattern::uniform), opened));
    }
    return all;
  };
  return {"update", {"bytes"}, groups};
}

}  // namespace

void ProgramTest::SetUp() {
  home_ = fs::current_path();
  scratch_ = fs::temp_directory_path() / ("readpath-advise-" + std::to_string(getpid()));
  save_run(run(), scratch_ / "run.json");
  fs::current_path(scratch_);
}

void ProgramTest::TearDown() {
  fs::current_path(home_);
  fs::remove_all(scratch_);
}

Outcome ProgramTest::readpath(const std::string& line) {
  Access opened;
  Program program{
      {table_suite("read", opened), table_suite("latency", opened), update_suite(opened)}};
  if (has_suite_launch) program.suites.push_back(table_suite("launch", opened));
  program.measure = [&](const std::vector<Group>& groups, const MeasureOptions& given,
                        const Observer&) {
    options = given;
    readpath::Run result{.context = {.complete = true, .gpu = gpu()}};
    for (const Group& group : groups) {
      group.open(gpu());
      measured.push_back(group.cases[0].group_name());
      for (const CaseId& id : group.cases) result.cases.push_back(measure(id, opened));
    }
    tamper(result);
    return result;
  };
  extend(program);
  std::istringstream stream(line);
  const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
  std::vector<const char*> argv = {"readpath"};
  for (const std::string& word : words) argv.push_back(word.c_str());

  measured.clear();
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int code = run_program(static_cast<int>(argv.size()), argv.data(), program);
  return {code, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
}

}  // namespace readpath::imaginary
