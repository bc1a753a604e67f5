// Each pass, before and after. That the results run right is for programs/gpu to show.
#include <regex>

#include "small_module.hpp"

namespace readpath::ptx {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const std::string kLookUp =
    "mov.u32 %r1, %tid.x; mov.u64 %rd1, T; mad.wide.u32 %rd2, %r1, 4, %rd1;"
    "@%p1 ld.const.u32 %r2, [%rd2+8];";

// On one line, without the guards and the scratch registers' declarations.
std::string after(const SmallModule& made, Path path, const RunFacts* facts = nullptr,
                  std::string_view table = "T") {
  const std::string text =
      rewrite(made.module, made.kernel, {{made.index_of(table), path}}, facts).ptx;
  static const std::regex noise(R"(\s*(\{ \.reg \.b32 %rp<.*|@%p1 )?\n\s*(@%p1 )?)");
  return std::regex_replace(text, noise, " ");
}

RunFacts all_in_bounds() { return {.in_bounds = {0, 1, 2}}; }

TEST(Moves, ToLdgTakeTheInitializerAndKeepTheGuard) {
  const SmallModule made(kLookUp, ".visible .const .align 4 .u32 T[4] = {1, 2, 3, 4};");
  const RunFacts facts = all_in_bounds();
  const std::string text = after(made, Path::ldg, &facts);
  EXPECT_THAT(text, HasSubstr(".visible .global .align 4 .u32 T[4] = {1, 2, 3, 4};"));
  EXPECT_THAT(text, Not(HasSubstr("const")));
  EXPECT_THAT(text, HasSubstr("mov.b64 %rd1, 0; mad.wide.u32 %rd2, %r1, 4, %rd1; mov.u64 %rpd0, T; "
                              "add.s64 %rpd0, %rpd0, %rd2; ld.global.nc.u32 %r2, [%rpd0+8];"));
  EXPECT_THAT(rewrite(made.module, made.kernel, {{0, Path::global}}).ptx,
              HasSubstr("@%p1 ld.global.u32"));
}

TEST(Moves, ToConstantIndexedAddAHiddenZeroThatIsMadeOnce) {
  const std::string moved = after(SmallModule(kLookUp + read_t_at("%r2")), Path::constant_indexed);
  EXPECT_THAT(moved, HasSubstr("add.s64 %rpd0, %rpd0, %readpath_constant_indexed_0; "
                               "ld.const.u32 %r2, [%rpd0+8];"));
  EXPECT_THAT(
      moved,
      HasSubstr("setp.ge.u32 %rpp, %rp1, %rp2; selp.b64 %readpath_constant_indexed_0, 16, 0"));
  EXPECT_EQ(moved.find("%ntid.x"), moved.rfind("%ntid.x"));
}

TEST(Moves, ToSharedStageBeforeAnyReturnAndClampWhatIsNotProven) {
  const SmallModule made("@%p2 ret;" + kLookUp, ".const .align 4 .b8 T[1023];");
  const std::string text = after(made, Path::shared);
  EXPECT_THAT(text, HasSubstr(".shared .align 16 .b8 readpath_shared_0[1024];"));
  EXPECT_LT(text.find("st.shared.b8"), text.find("bar.sync 0;"));
  EXPECT_LT(text.find("bar.sync 0;"), text.find("@%p2 ret;"));
  EXPECT_THAT(text, HasSubstr("add.s32 %rp0, %rp0, 8; min.u32 %rp0, %rp0, 1016;"));
  const RunFacts facts = all_in_bounds();
  EXPECT_THAT(after(made, Path::shared, &facts), Not(HasSubstr("min.u32")));
  EXPECT_THAT(after(SmallModule("and.b32 %r5, %r1, 1020;" + read_t_at("%r5")), Path::shared),
              Not(HasSubstr("min.u32")));
}

TEST(Moves, ToReplicatedGiveEachLaneItsBank) {
  const RunFacts facts = all_in_bounds();
  EXPECT_THAT(after(SmallModule(kLookUp), Path::shared_replicated, &facts),
              HasSubstr("mov.u32 %rp2, %laneid; mad.lo.s32 %rp1, %rp2, 4, %rp1; "
                        "mad.lo.s32 %rp1, %rp0, 32, %rp1; ld.shared.u32 %r2, [%rp1+256];"));
}

TEST(Moves, PastStaticSharedMemoryFollowTheKernelsDynamicMemory) {
  const SmallModule made("mov.u32 %r9, D;" + kLookUp,
                         ".const .u32 T[512]; .extern .shared .align 16 .b8 D[];");
  const std::vector<Move> moves = {{0, Path::shared_replicated}};
  EXPECT_EQ(why_not(made.module, made.kernel, moves)->kind, Refusal::too_large);
  RunFacts facts{.dynamic_shared_bytes = 100, .shared_limit = 65536 + 112};
  const Rewritten result = rewrite(made.module, made.kernel, moves, &facts);
  EXPECT_EQ(result.dynamic_shared_bytes, 65536 + 112);
  EXPECT_THAT(result.ptx, HasSubstr("ld.shared.u32 %r2, [%rp1+112];"));
  facts.dynamic_shared_bytes = 113;
  EXPECT_TRUE(why_not(made.module, made.kernel, moves, &facts));
}

TEST(Moves, ToTextureAskForTheObject) {
  const SmallModule made(kLookUp);
  EXPECT_EQ(why_not(made.module, made.kernel, {{0, Path::texture}})->kind, Refusal::needs_run);
  const RunFacts facts;
  const Rewritten result = rewrite(made.module, made.kernel, {{0, Path::texture}}, &facts);
  ASSERT_EQ(result.textures.size(), 1);
  EXPECT_EQ(std::tie(result.textures[0].bytes, result.textures[0].texel_bytes),
            std::tuple(1024, 4));
  EXPECT_EQ(result.fills.at(0).symbol, result.textures[0].symbol);
  EXPECT_THAT(result.ptx, HasSubstr("tex.1d.v4.u32.s32"));
}

TEST(Moves, OfAPointerTakeItsExtentAndKeepItsAlignment) {
  const SmallModule made(
      "ld.param.u64 %rd1, [p]; cvta.to.global.u64 %rd2, %rd1; ld.global.u32 %r1, [%rd2+100];");
  EXPECT_EQ(why_not(made.module, made.kernel, {{0, Path::ldg}})->kind, Refusal::needs_run);
  const RunFacts facts{.extents = {{0, {0x1004, 100, 4}}}};
  EXPECT_THAT(after(made, Path::ldg, &facts, "p"), HasSubstr("ld.global.nc.u32 %r1, [%rd2+100];"));
  EXPECT_THAT(after(made, Path::constant, &facts, "p"),
              HasSubstr("mov.b64 %rd1, -92; mov.b64 %rd2, %rd1;"));
  const Fill fill = rewrite(made.module, made.kernel, {{0, Path::constant}}, &facts).fills.at(0);
  EXPECT_EQ(std::tie(fill.first, fill.bytes), std::tuple(92, 12));
}

TEST(Moves, OfAMisalignedPointerCopyItNarrowly) {
  const SmallModule made(
      "ld.param.u64 %rd1, [p]; cvta.to.global.u64 %rd2, %rd1; ld.global.u32 %r1, [%rd2+4];");
  for (const std::uint64_t pointer : {0x1000, 0x1004}) {
    const RunFacts facts{.extents = {{0, {pointer, 0, 4096}}}};
    const std::string text = after(made, Path::shared, &facts, "p");
    EXPECT_EQ(text.find("v4.u32") != std::string::npos, pointer == 0x1000);
  }
}

TEST(Moves, InBulkNeedTheirTargetAndRoomForTheBarrier) {
  SmallModule made(kLookUp, ".const .align 4 .b8 T[49152];");
  const auto refusal = [&](bool bulk) {
    return why_not(made.module, made.kernel, {{0, Path::shared, bulk}});
  };
  EXPECT_EQ(refusal(true).value().kind, Refusal::unsuited);
  made.module.target = "sm_90a";
  EXPECT_EQ(refusal(true).value().kind, Refusal::too_large);
  EXPECT_FALSE(refusal(false));
  made.module.version = 78;
  EXPECT_EQ(refusal(true).value().kind, Refusal::unsuited);
}

TEST(Moves, OfAPointerWhoseLengthVariesReadAGenericAddress) {
  const SmallModule made(
      "ld.param.u64 %rd1, [p]; cvta.to.global.u64 %rd2, %rd1; ld.global.u32 %r1, [%rd2+4];");
  const RunFacts facts{.extents = {{0, {0x1000, 0, 8, 4096}}}};
  const Rewritten moved = rewrite(made.module, made.kernel, {{0, Path::shared}}, &facts);
  EXPECT_EQ(moved.shared_bytes, 4096);
  EXPECT_THAT(moved.ptx, HasSubstr("setp.ge.u32 %rpp, %rp2, 8;"));
  EXPECT_THAT(moved.ptx, HasSubstr("ld.weak.u32 %r1, [%rpd0+4];"));
  EXPECT_EQ(why_not(made.module, made.kernel, {{0, Path::constant}}, &facts)->kind,
            Refusal::unsafe);
}

TEST(Moves, OfALocalTableTurnItsStoresIntoAnInitializer) {
  const SmallModule made(
      ".local .align 4 .b8 L[8]; mov.u64 %rd1, L; st.local.v2.u32 [%rd1], {258, 3};"
      "add.s64 %rd2, %rd1, %rd9; ld.local.u32 %r1, [%rd2];");
  const std::string text = after(made, Path::constant, nullptr, "L");
  EXPECT_THAT(text, HasSubstr("[8] = {2, 1, 0, 0, 3, 0, 0, 0};"));
  EXPECT_THAT(text, Not(HasSubstr("st.local")));
}

TEST(Moves, TakeAlongWhatALoadChoosesBetween) {
  const SmallModule made(
      "mov.u64 %rd1, T; mov.u64 %rd2, U; selp.b64 %rd3, %rd1, %rd2, %p2;"
      "ld.const.u32 %r1, [%rd3];",
      ".const .u32 T[5], U[4];");
  EXPECT_THAT(after(made, Path::shared, nullptr, "U"),
              HasSubstr("mov.b64 %rd1, 0; mov.b64 %rd2, 32;"));
  EXPECT_THAT(after(made, Path::ldg), Not(HasSubstr("const")));
  EXPECT_TRUE(why_not(made.module, made.kernel, {{0, Path::ldg}, {1, Path::shared}}));
}

TEST(Moves, KeepAComparedAddressAwayFromZero) {
  EXPECT_THAT(after(SmallModule(kLookUp + "setp.ge.u64 %p2, %rd2, %rd1;"), Path::shared),
              HasSubstr("mov.b64 %rd1, 1073741824;"));
}

TEST(Moves, LeaveOutOtherKernels) {
  const SmallModule made(
      kLookUp, kConstantT + std::string(".entry other() { .reg .b32 r; ld.const.u32 r, [T]; }"));
  EXPECT_THAT(after(made, Path::ldg), Not(HasSubstr("other")));
}

TEST(Moves, AreRefusedWithTheReason) {
  const auto reason = [](const std::string& body, const std::string& before, Path path) {
    return error_of([&] { after(SmallModule(body, before), path); });
  };
  const std::string read = "ld.global.u32 %r1, [T];";
  const std::string writer = ".global .u32 T[4]; .entry w() { st.global.u32 [T], 1; }";
  EXPECT_THAT(reason(kLookUp, kConstantT, Path::constant), HasSubstr("through constant already"));
  EXPECT_THAT(reason(kLookUp, kConstantT, Path::param), HasSubstr("no pass"));
  EXPECT_THAT(reason(read, writer, Path::constant), HasSubstr("another kernel may write it"));
  EXPECT_THAT(reason("griddepcontrol.wait;" + read, writer, Path::shared),
              HasSubstr("still be writing"));
  EXPECT_THAT(reason(read, ".const .b8 C[65530]; .global .u32 T[4];", Path::constant),
              HasSubstr("would need 65552"));
  EXPECT_THAT(reason(".shared .b8 S[49000];" + kLookUp, kConstantT, Path::shared),
              HasSubstr("would need"));
  EXPECT_THAT(reason("mov.u32 %r9, %total_smem_size;" + kLookUp, kConstantT, Path::shared),
              HasSubstr("asks how much"));
}

TEST(Moves, ThatChangeNoLoadAreAnError) {
  SmallModule made(kLookUp);
  made.kernel.tables[0].loads.clear();
  EXPECT_THAT(error_of([&] { after(made, Path::shared); }), HasSubstr("was not rewritten"));
}

}  // namespace
}  // namespace readpath::ptx
