// Each rewrite turns rewrites/before.ptx into the whole of the file of its name.
#include <filesystem>
#include <fstream>
#include <sstream>

#include "small_module.hpp"

namespace readpath::ptx {
namespace {

constexpr std::size_t kCodes = 0, kWeights = 1;

std::string text_of_example(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(READPATH_SOURCE_DIR "/tests/programs/ptx/rewrites/" + name).rdbuf();
  return text.str();
}

void expect_after(const std::vector<Move>& moves, const std::string& name,
                  const std::string& before = "before.ptx", const RunFacts& facts = {}) {
  const Module module = read_module(text_of_example(before), before);
  const std::string made = rewrite(module, find_tables(module).back(), moves, &facts).ptx;
  if (made == text_of_example(name)) return;
  const auto kept = std::filesystem::path(::testing::TempDir()) / name;
  std::ofstream(kept) << made;
  ADD_FAILURE() << "rewrites/" << name << " differs from what the rewrite made, " << kept;
}

TEST(Rewrites, EachMakesItsFile) {
  for (const Path path : kMovePaths) {
    expect_after({{path == Path::constant ? kCodes : kWeights, path}}, name_of(path) + ".ptx");
  }
}

TEST(Rewrites, ComposeInAnyOrder) {
  expect_after({{kCodes, Path::shared}, {kWeights, Path::ldg}}, "shared_and_ldg.ptx");
  expect_after({{kWeights, Path::ldg}, {kCodes, Path::shared}}, "shared_and_ldg.ptx");
}

TEST(Rewrites, StageLargeTablesInPieces) {
  const RunFacts facts{.extents = {{1, {0x1000, 0, 8196}}}, .in_bounds = {0, 1}};
  for (const bool bulk : {false, true}) {
    expect_after({{0, Path::shared, bulk}, {1, Path::shared, bulk}},
                 bulk ? "large_bulk.ptx" : "large_wide.ptx", "large_before.ptx", facts);
  }
}

TEST(Rewrites, ExistForTheListedPathsAlone) {
  const SmallModule made(read_t_at("%r1"));
  for (const Path path : kAllPaths) {
    const auto refusal = why_not(made.module, made.kernel, {{0, path}});
    const bool listed = std::ranges::count(kMovePaths, path) > 0;
    EXPECT_EQ(refusal && refusal->reason.starts_with("no pass"), !listed) << name_of(path);
    EXPECT_TRUE(listed || !edit_of(made.table(), path)) << name_of(path);
  }
}

TEST(Rewrites, TellWhenACopyNeedsDynamicSharedMemory) {
  const SmallModule made(read_t_at("%r1"), ".const .u32 T[512];");
  const RunFacts facts{.shared_limit = 100'000};
  EXPECT_FALSE(needs_dynamic_shared(made.module, made.kernel, {{0, Path::shared}}, &facts));
  EXPECT_TRUE(
      needs_dynamic_shared(made.module, made.kernel, {{0, Path::shared_replicated}}, &facts));
}

}  // namespace
}  // namespace readpath::ptx
