#include <fmt/format.h>

#include "programs/capture/format/folder.hpp"
#include "programs/ptx/survey/accesses.hpp"
#include "programs/ptx/survey/needs.hpp"
#include "programs/ptx/survey/scout.hpp"
#include "system/private_folder.hpp"
#include "tests/programs/plan/support.hpp"

namespace readpath::programs {
namespace {

class WithToolkit : public ::testing::Test {
 protected:
  void SetUp() override {
    if (std::string_view(NVCC).empty()) GTEST_SKIP() << "this build has no CUDA";
  }

  bool compiles(const std::string& name, const std::string& text, const char* stage) const {
    const std::string file = folder_.path() / name;
    capture::write_file(file, text);
    return std::system(
               fmt::format("{0} -arch=sm_90 {1} -o '{2}.out' '{2}'", NVCC, stage, file).c_str()) ==
           0;
  }

  const PrivateFolder folder_;
};

TEST_F(WithToolkit, TheSurveyCompiles) {
  const Lookups code;
  const std::vector<ptx::Probe> probes = probes_of(code.module, code.kernel);
  const ptx::SurveyBuffers buffers{1 << 20,
                                   2 << 20,
                                   3 << 20,
                                   4 << 20,
                                   {{"", 5 << 20, 64}, {"G", 0, 64, 64}},
                                   {{code.index_of("p"), 5 << 20}}};
  EXPECT_EQ(probes.size(), 5);
  EXPECT_THAT(needs_of(code.module, code.kernel).symbols, ::testing::ElementsAre("T", "U", "G"));
  EXPECT_TRUE(
      compiles("survey.ptx", instrument(code.module, code.kernel, probes, buffers), "-cubin"));
}

TEST_F(WithToolkit, TablesBehindPointersInMemoryAreSurveyedAndMoved) {
  const ptx::SmallModule code(R"(
    mov.u32 %r0, %tid.x; mul.wide.u32 %rd0, %r0, 4;
    ld.param.u64 %rd1, [s+16]; ld.v2.u64 {%rd2, %rd3}, [%rd1+32];
    ld.const.u64 %rd4, [T+8]; ld.global.u64 %rd5, [G]; cvta.to.global.u64 %rd6, %rd5;
    add.s64 %rd12, %rd2, %rd0; ld.u32 %r1, [%rd12]; add.s64 %rd13, %rd3, %rd0; ld.u8 %r2, [%rd13];
    add.s64 %rd14, %rd4, %rd0; ld.u32 %r3, [%rd14]; add.s64 %rd16, %rd6, %rd0;
    ld.global.u32 %r4, [%rd16];)",
                              ".const .align 8 .b8 T[16]; .global .u64 G;");
  ptx::SurveyBuffers buffers{1 << 20, 2 << 20, 3 << 20, 4 << 20, {{"", 5 << 20, 64}}};
  buffers.pointers[code.index_of("s+16")] = 5 << 20;
  ptx::RunFacts facts;
  std::vector<ptx::Move> staged;
  std::vector<ptx::Move> in_place;
  for (const char* name : {"*(s+16+32)", "*(s+16+40)", "*(T+8)", "*(G+0)"}) {
    const std::size_t table = code.index_of(name);
    facts.extents[table] = {buffers.pointers[table] = 6 << 20, 0, 1024};
    staged.push_back({table, Path::shared});
    in_place.push_back({table, Path::ldg});
  }
  const std::vector<ptx::Probe> probes = probes_of(code.module, code.kernel);
  EXPECT_EQ(probes.size(), 7);
  EXPECT_TRUE(compiles("a.ptx", instrument(code.module, code.kernel, probes, buffers), "-cubin"));
  const std::string ptx = rewrite(code.module, code.kernel, staged, &facts).ptx;
  for (const char* load : {"[s+16]", "[%rpd0+32]", "[%rpd0+40]", "[T+8]", "[G+0]"}) {
    EXPECT_THAT(ptx.substr(0, ptx.find("bar.sync")), ::testing::HasSubstr(load));
  }
  EXPECT_TRUE(compiles("b.ptx", ptx, "-cubin"));
  EXPECT_TRUE(compiles("c.ptx", rewrite(code.module, code.kernel, in_place, &facts).ptx, "-cubin"));
}

// Each instruction, and what it reaches.
const std::vector<std::pair<std::string, std::string>> kAccesses = {
    {"@p ld.global.v2.u32 {r, s}, [a+8];", "read a+8: 1 of 8 by 0"},
    {"ld.shared::cta.u32 r, [s];", ""},
    {"atom.add.noftz.f16 h, [a], h;", "read write half a+0: 1 of 2 by 0"},
    {"red.global.add.noftz.bf16x2 [a], r;", "read write bfloat a+0: 1 of 4 by 0"},
    {"cp.async.ca.shared.global [s], [a+4], 4;", "read a+4: 1 of 4 by 0"},
    {"cp.async.wait_all;", ""},
    {"cp.async.bulk.global.shared::cta.bulk_group [a], [s], r;", "write a+0: 1 of r by 0"},
    {"@!p cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [s], [a], 512, [r];",
     "read a+0: 1 of 512 by 0"},
    {"cp.async.bulk.tensor.1d.global.shared::cta.tile.bulk_group [a, {r}], [s];", ""},
    {"wmma.store.d.sync.aligned.row.m32n8k16.global.f32 [a], {f, f, f, f, f, f, f, f}, r;",
     "write a+0: 32 of 32 by r"},
    {"wmma.load.b.sync.aligned.col.m32n8k16.s8 {r}, [a];", "read a+0: 8 of 16 by 16"}};

TEST(Accesses, AreKnownByTheirBytes) {
  for (const auto& [text, expected] : kAccesses) {
    ptx::InstructionText instruction;
    read_instruction(text, instruction);
    const std::optional<ptx::Reach> reach = reach_of(instruction);
    EXPECT_EQ(reach.has_value(), !expected.empty()) << text;
    if (!reach) continue;
    EXPECT_EQ(fmt::format("{}{}{}{}{}+{}: {} of {} by {}", reach->reads ? "read " : "",
                          reach->writes ? "write " : "", reach->sum == ptx::kHalfSum ? "half " : "",
                          reach->sum == ptx::kBfloatSum ? "bfloat " : "", reach->address.name,
                          reach->address.number, reach->lines,
                          reach->bytes != 0 ? std::to_string(reach->bytes) : reach->counted_by,
                          reach->stride),
              expected);
  }
}

TEST(Needs, IncludeAnAddressThatTheCodeHolds) {
  const ptx::Module module = ptx::read_module(R"(.version 8.0 .target sm_90 .address_size 64
    .visible .entry k() {
      .reg .b64 a, b; .reg .b32 r;
      mov.u64 a, 139637976727552; mul.lo.u64 b, a, 2654435761; and.b64 b, b, -4294967296;
      ld.u32 r, [a];
    })",
                                              "captured.ptx");
  EXPECT_THAT(needs_of(module, find_tables(module).at(0)).addresses,
              ::testing::ElementsAre(139637976727552));
}

TEST_F(WithToolkit, TheSurveyAndTheScoutTakeEveryKindOfAccess) {
  std::string text = R"(.version 8.0 .target sm_90 .address_size 64
    .visible .entry k(.param .u64 out) {
      .reg .b64 a; .reg .b32 r, s; .reg .b16 h; .reg .f32 f; .reg .pred p;
      ld.param.u64 a, [out];)";
  for (const auto& [access, reach] : kAccesses) text += '\n' + access;
  const ptx::Module module = ptx::read_module(text + '}', "accesses.ptx");
  const ptx::Kernel kernel = find_tables(module).at(0);
  const std::string scout = scout_code(module, kernel, {1 << 20, 2 << 20, 3 << 20});
  EXPECT_THAT(scout, ::testing::HasSubstr("@p ld.global.v2.u32 {r, s}, [%rpd3];"));
  EXPECT_THAT(scout, ::testing::HasSubstr("[s], [%rpd3], 512, [r];"));
  EXPECT_TRUE(compiles("scout.ptx", scout, "-cubin"));
  const ptx::SurveyBuffers buffers{1 << 20, 2 << 20, 3 << 20, 4 << 20, {{"", 5 << 20, 64}}};
  EXPECT_TRUE(compiles("survey.ptx", instrument(module, kernel, {}, buffers), "-cubin"));
}

}  // namespace
}  // namespace readpath::programs
