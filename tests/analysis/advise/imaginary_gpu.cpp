#include "imaginary_gpu.hpp"

#include <algorithm>
#include <cmath>

#include <readpath/analysis/cost_model.hpp>
#include <readpath/model/case_keys.hpp>
#include <readpath/model/passes.hpp>
#include <readpath/model/sampling.hpp>

namespace readpath::imaginary {
namespace {

double misses(const Access& access, const Trace& reads, std::size_t unit_bytes, double capacity) {
  double units = 0;
  for (const WarpIndices& read : reads) units += distinct_units(access.element, read, unit_bytes);
  return units / static_cast<double>(reads.size()) *
         std::max(1 - capacity / static_cast<double>(access.bytes()), 0.0);
}

double read_cycles(Path path, const Access& access) {
  if (access.pattern == Pattern::fixed) {
    return uses_constant_cache(path) ? 0.5 + static_cast<double>(access.entries) / 1000 : 2;
  }
  if (path == Path::registers) return kRegisterRead;
  if (access.at_counter) {
    if (has_uniform_loads(path)) return access.bytes() <= 256 ? kUniformHit : kUniformMiss;
    return path == Path::shared ? kMergedLoad : kBankPass;
  }
  const Trace reads = sample_reads(access, 256);
  const double passes = predict_passes(path, access.element, reads);
  double cycles = passes * (path == Path::texture ? kTexturePass : kBankPass);
  if (uses_constant_cache(path)) {
    cycles = std::max(passes * kConstantPass,
                      kConstantMiss * misses(access, reads, 64, kConstantCacheBytes));
  } else if (!is_staged(path)) {
    cycles = std::max({cycles, kL2Sector * misses(access, reads, 32, 100 << 10),
                       kDramLine * misses(access, reads, 128, 6 << 20)});
  }
  return std::hypot(cycles, kStreamBit * access.stream_bits);
}

double launch_ns(const CaseId& id, const Access& access) {
  const Path path = parse_path(id.path);
  const double warp_reads =
      id.get(key::kVia) == kNoReads
          ? 0
          : static_cast<double>(id.at(key::kThreads) * id.at(key::kReads)) / 32;
  return kBareLaunchNs + (is_staged(path) ? kStagingNs : 0) +
         warp_reads / static_cast<double>(gpu().sms) * read_cycles(path, access);
}

double latency(const Access& access) {
  return access.bytes() > gpu().shared_bytes_per_sm ? kL2Latency : kNearLatency;
}

double update_ns(const CaseId& id) {
  constexpr double kLaunchNs = 3000;
  const std::int64_t bytes = id.integer("bytes");
  if (id.text("via") == "unchanged") return kLaunchNs;
  if (id.path == "param")
    return kLaunchNs + kParamByteNs * static_cast<double>(param_size_for(bytes));
  return kLaunchNs + kCopyNs + kCopyByteNs * static_cast<double>(bytes);
}

}  // namespace

Gpu gpu() {
  return {.name = "Imaginary X1",
          .compute_capability = "9.0",
          .sms = 10,
          .clock_mhz = 1000,
          .l2_bytes = 12 << 20,
          .shared_bytes_per_block = 99 << 10,
          .shared_bytes_per_sm = 100 << 10,
          .threads_per_sm = 2048,
          .texels = 1 << 27};
}

Access table(std::int64_t bytes, Pattern pattern, std::size_t element_bytes) {
  return {.element = {element_bytes},
          .entries = bytes / static_cast<std::int64_t>(element_bytes),
          .pattern = pattern};
}

CaseResult measure(const CaseId& id, const Access& access) {
  const Path path = parse_path(id.path);
  if (const auto limit = why_excluded(path, access, gpu()))
    return {id, Status::unsupported, *limit};
  if (id.suite == "kernels") return {id};
  const double figure = id.suite == "update"    ? update_ns(id)
                        : id.suite == "latency" ? latency(access)
                        : id.suite == "launch"  ? launch_ns(id, access)
                                                : read_cycles(path, access);
  CaseResult result{.id = id, .verified = true, .time_ns = Estimate{figure, figure, figure}};
  if (id.suite != "update") result.cycles = result.time_ns;
  return result;
}

CaseResult measure(const std::string& name) {
  const CaseId id = parse_case_name(name);
  return measure(id, access_of(id));
}

Run run() {
  Run run;
  run.context.gpu = gpu();
  run.context.complete = true;
  std::vector<Access> tables = {table(90 << 10, Pattern::uniform), table(48, Pattern::fixed),
                                table(256, Pattern::fixed)};
  for (const std::int64_t bytes :
       {128, 1024, 4096, 16384, 65536, 512 << 10, 1 << 20, 32 << 20, 128 << 20}) {
    tables.push_back(table(bytes, Pattern::random));
  }
  for (const std::int64_t stride : {1, 32}) {
    tables.push_back(
        {.entries = 256, .pattern = Pattern::divergent, .distinct = 8, .stride = stride});
  }
  tables.push_back({.entries = 4096, .pattern = Pattern::divergent, .distinct = 16, .stride = 32});
  for (const int bits : {4, 32}) {
    tables.push_back({.entries = 16, .pattern = Pattern::random, .stream_bits = bits});
  }
  for (const Access& access : tables) {
    for (const Path path : kAllPaths) {
      run.cases.push_back(
          measure({"read", name_of(path), name_of(access.pattern), params_of(access)}, access));
    }
  }
  run.cases.push_back(measure("latency/ldg/uniform/element:u32/bytes:1048576"));
  run.cases.push_back(measure("update/global/uniform/bytes:200/launch:stream/via:unchanged"));
  for (const char* bytes : {"200", "1024", "4000", "16384", "32000"}) {
    const std::string rest = std::string("/uniform/bytes:") + bytes + "/launch:stream";
    for (const char* path : {"param", "constant", "global"}) {
      run.cases.push_back(measure(std::string("update/") + path + rest));
    }
    run.cases.push_back(measure("update/texture" + rest + "/via:rewrite"));
  }
  return run;
}

Run full_run() {
  Run full = run();
  for (const Path path : kAllPaths) {
    const auto add = [&](const char* suite, const std::string& rest) {
      full.cases.push_back(measure(std::string(suite) + "/" + name_of(path) + "/" + rest));
    };
    for (const std::string bytes : {"32", "256", "320", "32000"}) {
      add("read", "sequential/element:u32/bytes:" + bytes + "/loop:counter");
    }
    add("read", "random/element:u32/bytes:32");
    add("latency", "uniform/element:u32/bytes:32");
  }
  return full;
}

}  // namespace readpath::imaginary
