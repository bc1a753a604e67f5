#include "level_run.hpp"

#include <stdexcept>

#include <fnmatch.h>

#include "analysis/made_up.hpp"

namespace readpath::made_up {
namespace {

// `#` in the name stands for each of `numbers`.
void add_groups(Run& run, const std::string& name, const std::vector<int>& numbers,
                const std::vector<std::string>& variants = {}) {
  std::vector<std::string> contenders = {"constant", "param", "ldg", "texture", "shared", "global"};
  contenders.insert(contenders.end(), variants.begin(), variants.end());
  for (const int number : numbers) {
    for (const std::string& contender : contenders) {
      const std::size_t slash = std::min(contender.find('/'), contender.size());
      std::string full = name + contender.substr(slash);
      full.replace(full.find('#'), 1, std::to_string(number));
      full.replace(full.find('*'), 1, contender.substr(0, slash));
      CaseResult& result = run.cases.emplace_back(measured(full, kLevel));
      result.passes.measured = 1;
      result.details = {{"control_cycles", kLevel}, {"loads_per_read", 1}};
    }
  }
}

}  // namespace

Run level_run() {
  Run run = run_of({});
  add_groups(run, "read/*/fixed/element:f32/bytes:#", {48, 256, 1024, 4000});
  add_groups(run, "read/*/uniform/element:u32/bytes:#", {16, 128, 1024});
  add_groups(run, "read/*/random/element:u32/bytes:#", {128, 1024, 2048, 8192, 16384, 65536});
  add_groups(run, "read/*/divergent/element:u32/bytes:1024/distinct:#/stride:1",
             {1, 2, 4, 8, 16, 32});
  add_groups(run, "latency/*/uniform/element:u32/bytes:#", {128, 1024, 2048, 3072, 4096, 8192});
  add_groups(run, "latency/*/uniform/element:u32/bytes:#/cache:cold", {32000});
  for (const char* sweep : {"reuse/*/uniform/bytes:1024/reads:#/cache:cold",
                            "reuse/*/uniform/bytes:1024/reads:#/cache:warm",
                            "reuse/*/random/bytes:1024/reads:#/cache:warm"}) {
    add_groups(run, sweep, {1, 4, 16, 64, 256, 1024, 4096}, {"shared/via:one_thread"});
  }
  const std::vector<std::string> images = {"constant/via:image_texture",
                                           "global/via:image_texture"};
  add_groups(run, "convolution/*/sequential/filter:separable/radius:#/image:2048", {4, 24}, images);
  add_groups(run, "convolution/*/sequential/filter:2d/radius:#/image:2048", {1, 7, 15}, images);
  add_groups(run, "convolution/*/sequential/filter:2d/radius:#/image:1024", {31}, images);
  add_groups(run, "recurrence/*/sequential/bytes:#/points:262144", {1024, 16000},
             {"texture/via:surface"});
  add_groups(run, "alternatives/*/sequential/bytes:8000/points:131072/launches:#", {1, 16},
             {"constant/via:own_unit"});
  add_groups(run, "affine/*/fixed/points:8388608/repeats:#", {1});
  add_groups(run, "affine/*/fixed/points:1048576/repeats:#", {256});
  add_groups(run, "affine/*/fixed/points:1048576/repeats:#/matrix:reread", {256});
  add_groups(
      run, "advice/*/uniform/bytes:#/reads:4096", {256, 1024},
      {"constant/via:small_buffer", "constant/via:block_uniform", "global/via:constant_pointer"});
  add_groups(run, "advice/*/uniform/bytes:#/reads:8", {200}, {"constant/via:small_buffer"});
  add_groups(run, "advice/*/uniform/bytes:200/reads:8/launches:#", {32, 256},
             {"constant/via:small_buffer"});
  add_groups(run, "advice/*/uniform/bytes:#/reads:64/launches:16", {256, 1024},
             {"constant/via:round_trip"});
  add_groups(run, "advice/*/fixed/symbols:#", {256});
  add_groups(run, "advice/*/random/bytes:#/reads:512", {262144, 524288, 1048576},
             {"shared/via:cluster"});
  const std::vector<std::string> hints = {"ldg/via:evict_first", "ldg/via:no_allocate"};
  add_groups(run, "advice/*/random/bytes:196608/stream_bits:#", {32, 128}, hints);
  add_groups(run, "advice/*/random/bytes:16777216/stream_bits:#", {128, 1024}, hints);
  for (const char* id : {"restrict", "array-parameter", "kernel-write", "runtime-size", "over-64k",
                         "unused-over-64k", "two-units", "two-units-rdc", "many-symbols"}) {
    run.context.probes.push_back({id, "1.2.3", true, true, "it builds"});
  }
  return run;
}

void edit_cases(Run& run, const std::string& pattern,
                const std::function<void(CaseResult&)>& edit) {
  bool matched = false;
  for (CaseResult& result : run.cases) {
    if (fnmatch(pattern.c_str(), result.id.name().c_str(), 0) != 0) continue;
    edit(result);
    matched = true;
  }
  if (!matched) throw std::invalid_argument("no case matches " + pattern);
}

void scale_cases(Run& run, const std::string& pattern, double factor) {
  edit_cases(run, pattern, [factor](CaseResult& result) {
    const CaseResult scaled = measured(result.id.name(), factor * kLevel);
    result.cycles = scaled.cycles;
    result.time_ns = scaled.time_ns;
  });
}

Claim claim_of(const Run& run, const std::string& id) {
  for (const Claim& claim : judge_claims(run)) {
    if (claim.id == id) return claim;
  }
  throw std::invalid_argument("no claim is called " + id);
}

}  // namespace readpath::made_up
