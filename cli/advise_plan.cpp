#include "advise_plan.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <readpath/harness/plan.hpp>

#include "read_group.hpp"

namespace readpath::cli {
namespace {

constexpr std::int64_t kInL2Bytes = 1 << 20;  // past every GPU's L1
constexpr std::int64_t kControlBytes = 200;   // where suite update has its unchanged launch
constexpr std::int64_t kMostUpdateBytes = 1 << 20;

// The smallest compiled size that holds the table stands in for it.
Access compiled_size_for(const Program& program, Access access) {
  const Group any = read_group(program, {.entries = 1});  // throws if there is no suite read
  Selection fixed;
  fixed.suites = {any.cases.front().suite};
  fixed.patterns = {name_of(Pattern::fixed)};
  std::vector<std::int64_t> sizes;
  for (const Group& group : plan_run(program.suites, {}, fixed)) {
    sizes.push_back(access_of(group.cases.front()).entries);
  }
  std::sort(sizes.begin(), sizes.end());
  const auto size = std::lower_bound(sizes.begin(), sizes.end(), access.entries);
  if (size == sizes.end()) {
    throw InputError(fmt::format(
        "pattern fixed is compiled for up to {} entries; use --pattern sequential for more", sizes.back()));
  }
  access.entries = *size;
  return access;
}

std::vector<std::string> update_cases(const Question& question) {
  const auto name = [](const char* path, std::int64_t bytes, const char* way = "") {
    return fmt::format("update/{}/uniform/bytes:{}/launch:stream{}", path, bytes, way);
  };
  const std::int64_t bytes = (question.access.bytes() + 3) / 4 * 4;
  std::vector<std::string> names = {name("global", kControlBytes, "/via:unchanged")};
  if (bytes <= static_cast<std::int64_t>(kParamSizes.back())) names.push_back(name("param", bytes));
  if (!question.launches_per_update) return names;
  if (bytes <= static_cast<std::int64_t>(kConstantBytes)) names.push_back(name("constant", bytes));
  // Past what the suite measures, two sizes give the rate.
  for (const std::int64_t size : bytes <= kMostUpdateBytes
                                     ? std::vector{bytes}
                                     : std::vector{kMostUpdateBytes / 2, kMostUpdateBytes}) {
    names.push_back(name("global", size));
    names.push_back(name("texture", size, "/via:rewrite"));
  }
  return names;
}

}  // namespace

std::vector<Group> plan_advice(const Program& program, const Question& question) {
  const Access& access = question.access;
  const Group table = read_group(
      program, access.pattern == Pattern::fixed ? compiled_size_for(program, access) : access);

  Selection launch;
  launch.names = {fmt::format("latency/ldg/uniform/element:u32/bytes:{}", kInL2Bytes),
                  fmt::format("read/ldg/random/element:u32/bytes:{}", kInL2Bytes)};
  if (question.by_total()) {
    for (std::string& name : update_cases(question)) launch.names.push_back(std::move(name));
  }
  std::vector<Group> groups = {table};
  for (Group& group : plan_run(program.suites, {}, launch)) {
    if (group.cases[0].group_name() != table.cases[0].group_name()) groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace readpath::cli
