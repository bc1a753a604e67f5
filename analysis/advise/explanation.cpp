#include "explanation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <readpath/model/passes.hpp>

namespace readpath {
namespace {

constexpr double kMissingUniformLoad = 2;  // cycles; no uniform load that hits takes so long

std::string amount(double mean, const char* one, const char* many) {
  const bool whole = mean >= 9.95 || std::abs(mean - std::round(mean)) < 0.05;
  const std::string figure = fmt::format("{:.{}f}", mean, whole ? 0 : 1);
  return figure + " " + (figure == "1" ? one : many);
}

double units_per_read(const Profile& profile, std::size_t unit_bytes) {
  return mean_units(profile.access.element, profile.sample, unit_bytes);
}

std::string explain_constant(const Profile& profile, Path path, const std::string& passes) {
  const Access& access = profile.access;
  std::string why = fmt::format(
      "{} per warp: {} takes {}",
      amount(units_per_read(profile, access.element.bytes), "address", "distinct addresses"),
      name_of(path), passes);
  if (loads_per_read(path, access.element) > 1) why += ", as an element is two loads";
  if (may_miss_constant_cache(access)) why += "; the table outgrows the first constant cache";
  return why;
}

std::string explain_banks(const Profile& profile, const Demand& demand, const std::string& passes) {
  const double least = predict_passes(demand.path, profile.access.element, WarpIndices{});
  const char* cause = demand.passes >= least * 1.05 ? "lanes collide in the banks"
                      : least > 1                   ? "a wide element goes by parts of the warp"
                                                    : "no bank conflicts";
  return fmt::format("{}: {} takes {}", cause, name_of(demand.path), passes);
}

std::string explain_l1(const Profile& profile, const Demand& demand, const Gpu& gpu) {
  const Access& access = profile.access;
  std::string why;
  if (demand.lookups > demand.passes * 1.05) {
    why += fmt::format(
        "; looking up {} takes {}",
        amount(units_per_read(profile, kL1Lines.line_bytes), "cache line", "cache lines"),
        amount(demand.lookups, "step", "steps"));
  }
  if (access.bytes() > gpu.shared_bytes_per_sm) {
    why += access.bytes() > gpu.l2_bytes ? "; the table outgrows L1 and L2"
                                         : "; the table outgrows L1";
  }
  return why;
}

}  // namespace

std::string explain(const Profile& profile, const Demand& demand, const Gpu& gpu) {
  std::string passes = amount(demand.passes * profile.loads, "pass", "passes");
  if (profile.loads > 1) passes += fmt::format(" for an element's {} words", profile.loads);
  const std::string takes = name_of(demand.path) + " takes ";
  switch (home_of(demand.path)) {
    case Home::symbol:
    case Home::argument:
      return explain_constant(profile, demand.path, passes);
    case Home::texture:
      return "at most 8 lanes go at a time: " + takes + passes + explain_l1(profile, demand, gpu);
    case Home::shared:
      return explain_banks(profile, demand, passes);
    case Home::shared_per_lane:
      return "a copy for each lane, so no conflicts: " + takes + passes;
    case Home::lanes:
      return "an entry in each lane's registers: " + takes + passes;
    case Home::registers:
      return "the table in each thread: " + takes + "no pass, but " +
             amount(instructions_per_read(demand.path, profile), "instruction", "instructions");
    case Home::global:
      break;
  }
  return explain_banks(profile, demand, passes) + explain_l1(profile, demand, gpu);
}

std::string explain(const Prediction& prediction) {
  const std::string misses = "; the rate is set by " + amount(prediction.misses, "miss", "misses");
  switch (prediction.slowest) {
    case Stage::constant_misses:
      return misses + " a read";
    case Stage::l2:
      return misses + " a read in L1";
    case Stage::dram:
      return misses + " a read in L2";
    case Stage::stream:
      return "; streaming sets the rate";
    default:
      return "";
  }
}

std::string explain_compiled(Path path, const Access& access, double cycles_per_word) {
  const std::string name = name_of(path);
  if (has_uniform_loads(path)) {
    if (!access.at_counter) return name + " feeds an instruction with little or no loading";
    return name + (cycles_per_word < kMissingUniformLoad
                       ? " makes one uniform load for the warp, through a very small cache"
                       : " makes uniform loads, and the table outgrows their own small cache");
  }
  if (path == Path::constant_indexed) return name + " avoids uniform loads and their small cache";
  if (home_of(path) == Home::shared) return name + " can merge neighbouring loads";
  if (home_of(path) == Home::registers) return name + " selects among its registers at every read";
  return name + " needs an instruction to fetch each word";
}

}  // namespace readpath
