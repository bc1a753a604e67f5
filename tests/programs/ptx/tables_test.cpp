#include <fmt/format.h>

#include "programs/ptx/syntax/places.hpp"
#include "small_module.hpp"

namespace readpath::ptx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> tables_in(const SmallModule& made) {
  std::vector<std::string> names;
  for (const Table& table : made.kernel.tables) {
    names.push_back(table.name + " " + std::string(name_of(table.space)));
  }
  return names;
}

TEST(Tables, TellPointersFromIntegersAndOutputs) {
  const SmallModule made(
      "ld.param.u64 %rd1, [p]; ld.param.u64 %rd2, [q]; ld.param.v2.u64 {%rd3, %rd4}, [s+16];"
      "cvta.to.global.u64 %rd5, %rd1; add.s64 %rd6, %rd2, %rd5; ld.global.u8 %r1, [%rd6];"
      "ld.global.u8 %r2, [%rd3]; st.global.u8 [%rd3+1], %r1; ld.global.nc.u8 %r3, [%rd4];");
  EXPECT_THAT(tables_in(made), ElementsAre("p pointer", "s+24 pointer"));
  EXPECT_EQ(made.table("p").loads[0].index, Index::uniform);
  EXPECT_EQ(made.table("p").obstacle, "");
  EXPECT_FALSE(made.table("p").bytes);
  EXPECT_TRUE(made.table("s+24").loads[0].read_only);
}

TEST(Tables, FollowAPointerInMemoryOnlyFromAFixedPlace) {
  const std::string start = "ld.param.u64 %rd1, [p]; ld.param.u64 %rd2, [q];";
  const std::string read = "ld.global.u64 %rd3, [%rd1+8]; ld.u32 %r1, [%rd3+4];";
  const SmallModule plain(start + read);
  EXPECT_THAT(tables_in(plain), ElementsAre("p pointer", "*(p+8) pointer"));
  EXPECT_FALSE(plain.kernel.remarks.stray_reads);
  const SmallModule changed(start + read + "st.global.u64 [%rd1+8], %rd2;");
  EXPECT_THAT(changed.table("*(p+8)").obstacle, HasSubstr("may change the pointer"));

  for (const char* unsure : {
           "mov.u64 %rd4, %clock64; add.s64 %rd5, %rd1, %rd4; ld.global.u64 %rd3, [%rd5];",
           "ld.volatile.global.u64 %rd3, [%rd1];",
           "ld.global.v2.u64 {%rd4, %rd5}, [%rd1]; add.s64 %rd3, %rd4, %rd5;",
           "ld.global.u64 %rd3, [%rd1]; ld.u64 %rd3, [%rd3]; ld.global.u64 %rd3, [%rd1+8];",
       }) {
    const SmallModule made(start + unsure + "ld.u32 %r1, [%rd3];");
    EXPECT_THAT(tables_in(made), ElementsAre("p pointer")) << unsure;
    EXPECT_TRUE(made.kernel.remarks.stray_reads) << unsure;
  }
}

TEST(Tables, AnArgumentIsOneOnlyIfItIsIndexed) {
  const std::string start = "mov.u64 %rd1, s; ld.param.u32 %r1, [%rd1+8];";
  EXPECT_THAT(tables_in(SmallModule(start)), ElementsAre());
  EXPECT_THAT(
      tables_in(SmallModule(start + "mad.wide.u32 %rd2, %r1, 4, %rd1; ld.param.u32 %r2, [%rd2];")),
      ElementsAre("s argument"));
}

TEST(Tables, AWrittenSymbolIsNone) {
  for (const char* write :
       {"st.global.u32 [G], 1;", "atom.global.add.u32 %r2, [G], 1;",
        "mov.u64 %rd1, G; cvta.global.u64 %rd2, %rd1; red.add.u32 [%rd2], 1;"}) {
    const SmallModule made(std::string("ld.global.u32 %r1, [G];") + write, ".global .u32 G[4];");
    EXPECT_THAT(tables_in(made), ElementsAre()) << write;
  }
}

TEST(Tables, SayWhyTheyCannotMove) {
  const std::pair<const char*, const char*> cases[] = {
      {"st.shared.u64 [%r2], %rd1;", "stored to memory"},
      {"xor.b64 %rd2, %rd1, 4;", "cannot be followed"},
      {"and.b64 %rd2, %rd1, -16;", "cannot be followed"},
      {"mov.b64 {%r2, %r3}, %rd1;", "cannot be followed"},
      {"selp.b64 %rd2, %rd1, %rd9, %p1;", "memory that is not a table"},
      {"ld.shared.u64 %rd1, [%r2];", "memory that is not a table"},
      {"setp.lt.u64 %p1, %rd1, %rd9;", "compared with another"},
      {"ld.volatile.global.u32 %r2, [%rd1];", "expects it to change"},
      {"ld.global.u32 %r2, [%rd1+16];", "past its end"},
      {"cp.async.ca.shared.global [%r2], [%rd1], 4;", "cp reads it"},
      {"{ .param .b64 a; st.param.b64 [a], %rd1; call.uni vprintf, (a); }", "goes to a function"},
      {"call.uni elsewhere;", "defined in another module"},
      {"proto: .callprototype ()_ (); call %rd9, (), proto;", "function pointer"}};
  for (const auto& [use, reason] : cases) {
    const SmallModule made(
        std::string("mov.u64 %rd1, G; ld.global.u32 %r1, [%rd1];") + use,
        ".global .u32 G[4]; .extern .func vprintf(.param .b64 a); .extern .func elsewhere();");
    EXPECT_THAT(made.table("G").obstacle, HasSubstr(reason)) << use;
  }
  EXPECT_THAT(SmallModule("ld.const.u32 %r1, [T];", ".extern .const .u32 T[];").table().obstacle,
              HasSubstr("another module"));
}

TEST(Tables, AConstantThatCannotBeFollowedIsStillListed) {
  const SmallModule made("cvta.const.u64 %rd1, T; st.local.u64 [%rd2], %rd1;");
  EXPECT_THAT(made.table().obstacle, HasSubstr("stored to memory"));
}

TEST(Tables, ALoadInTheToolkitsHeaderIsAtItsCallersLine) {
  const SmallModule made(
      ".loc 1 7 1\n.loc 2 134 49, function_name f, inlined_at 1 7 1\nld.const.u32 %r1, [T];\n"
      ".loc 1 3 1, function_name g, inlined_at 1 8 1\nld.const.u32 %r1, [T];",
      kConstantT + std::string(".file 1 \"a.cu\" .file 2 \"/cuda/include/sm_32_intrinsics.hpp\""));
  const std::vector<Load>& loads = made.table().loads;
  EXPECT_EQ(std::tie(loads[0].file, loads[0].line, loads[1].line), std::tuple(1U, 7U, 3U));
}

TEST(Tables, ALoadKnowsEachCallThatWasInlinedAroundIt) {
  const std::string read = "\nld.const.u32 %r1, [T];\n";
  const std::string helper =
      ", function_name g, inlined_at 1 9 {0}\n.loc 2 134 49, function_name f, inlined_at 1 3 10";
  const SmallModule made(read + ".loc 1 3 10" + fmt::format(fmt::runtime(helper), 5) + read +
                             ".loc 1 3 10" + fmt::format(fmt::runtime(helper), 20) + read +
                             ".loc 1 0 4" + read,
                         kConstantT + std::string(".file 1 \"a.cu\" .file 2 \"b.cuh\""));
  const auto places = [&](int i) { return inlining_of(made.module, made.table().loads[i].site); };
  using Place = SourcePlace;
  EXPECT_THAT(places(0), ElementsAre());
  EXPECT_THAT(places(1), ElementsAre(Place{2, 134, 49}, Place{1, 3, 10}, Place{1, 9, 5}));
  EXPECT_THAT(places(2), ElementsAre(Place{2, 134, 49}, Place{1, 3, 10}, Place{1, 9, 20}));
  EXPECT_THAT(places(3), ElementsAre());
}

TEST(Tables, OfTheMathLibraryAreNotTheUsersToMove) {
  const SmallModule made("ld.global.u32 %r0, [__cudart_pi];", ".global .b32 __cudart_pi[6];");
  EXPECT_THAT(made.table("__cudart_pi").obstacle, HasSubstr("math library"));
}

TEST(Tables, ProveTheRangeOfAnIndex) {
  const auto highest = [](const std::string& index) {
    const auto offsets =
        SmallModule("mov.u32 %r1, %tid.x;" + index + read_t_at("%r5")).table().loads[0].offsets;
    return offsets ? offsets->high : -1;
  };
  EXPECT_EQ(highest("and.b32 %r2, %r1, 255; shl.b32 %r5, %r2, 2;"), 1020);
  EXPECT_EQ(highest("shr.u32 %r5, %r1, 24;"), 255);
  EXPECT_EQ(highest("ld.shared.u8 %r2, [%r1]; mad.lo.s32 %r5, %r2, 2, 6;"), 516);
  EXPECT_EQ(highest("rem.u32 %r5, %r1, 10;"), 9);
  for (const char* open :
       {"shr.s32 %r5, %r1, 24;", "rem.s32 %r5, %r1, 10;", "ld.shared.s8 %r5, [%r1];",
        "min.s32 %r5, %r1, 8;", "and.b32 %r5, %r1, -4;", "mov.u32 %r5, -4;"}) {
    EXPECT_EQ(highest(open), -1) << open;
  }
}

}  // namespace
}  // namespace readpath::ptx
