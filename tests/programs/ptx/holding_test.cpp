// The paths that keep a small table in registers: what they refuse, and what they take for codes.
#include <fmt/format.h>

#include "small_module.hpp"

namespace readpath::ptx {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const std::string kLaneRead = "mov.u32 %r1, %tid.x;" + read_t_at("%r1");

TEST(Holding, IsRefusedWhereItCannotGain) {
  const auto reason = [](const std::string& body, const char* table, Path path) {
    const SmallModule made(body, table);
    const auto refusal = why_not(made.module, made.kernel, {{0, path}});
    EXPECT_TRUE(!refusal || refusal->kind == Refusal::unsuited);
    return refusal ? refusal->reason : "";
  };
  EXPECT_EQ(reason(kLaneRead, ".const .u32 T[8];", Path::registers), "");
  EXPECT_THAT(reason(kLaneRead, ".const .u32 T[9];", Path::registers), HasSubstr("32 bytes"));
  EXPECT_EQ(reason(kLaneRead, ".const .u32 T[32];", Path::shuffle), "");
  EXPECT_THAT(reason(kLaneRead, ".const .u32 T[33];", Path::shuffle), HasSubstr("32 entries"));
  const std::string uniform = "mov.u32 %r1, %ctaid.x;" + read_t_at("%r1");
  const std::string once =
      "mov.u32 %r1, %tid.x; mov.u64 %rd1, T; mad.wide.u32 %rd2, %r1, 4, %rd1;"
      "ld.global.u32 %r2, [%rd2];";
  for (const Path path : {Path::registers, Path::shuffle}) {
    EXPECT_THAT(reason(uniform, ".const .u32 T[8];", path), HasSubstr("the same entry"));
    EXPECT_THAT(reason(once, ".global .u32 T[8];", path), HasSubstr("reads it once"));
    EXPECT_EQ(reason("L:" + once + "@%p1 bra L;", ".global .u32 T[8];", path), "");
  }
}

// Reads T at the code `shift` of %r1, into %r(10 + at).
std::string read_code(int shift, int at, const std::string& between = "") {
  return fmt::format(
      "shr.u32 %r2, %r1, {}; and.b32 %r3, %r2, 15; cvt.u64.u32 %rd2, %r3; add.s64 %rd3, %rd1, %rd2;"
      "{} ld.const.u8 %r{}, [%rd3];",
      shift, between, 10 + at);
}

std::string in_registers(const std::string& reads) {
  const SmallModule made("mov.u32 %r1, %tid.x; mov.u64 %rd1, T;" + reads, ".const .b8 T[16];");
  return rewrite(made.module, made.kernel, {{0, Path::registers}}).ptx;
}

TEST(Holding, TakesACodeFromItsWordOnlyWhileThatHoldsIt) {
  const std::string from_word = "cvt.u32.u32 %rp0, %r1;";
  EXPECT_THAT(in_registers(read_code(20, 0)), HasSubstr(from_word));
  EXPECT_THAT(in_registers(read_code(6, 0)), Not(HasSubstr(from_word)));
  for (const char* between :
       {"add.u32 %r1, %r1, 1;", "L:", "@%p1 add.s64 %rd3, %rd3, 1;", "add.s64 %rd1, %rd1, 1;"}) {
    EXPECT_THAT(in_registers(read_code(20, 0, between)), Not(HasSubstr(from_word))) << between;
  }
}

TEST(Holding, PacksFourEntriesOfHalfAWordAtOnce) {
  const auto packed = [](int last_shift) {
    return in_registers(read_code(4, 0) + read_code(0, 1) + read_code(12, 2) +
                        read_code(last_shift, 3) +
                        "prmt.b32 %r20, %r10, %r11, 0x3340; prmt.b32 %r21, %r12, %r13, 0x3340;"
                        "prmt.b32 %r22, %r20, %r21, 0x5410;");
  };
  EXPECT_THAT(packed(8), HasSubstr("prmt.b32 %rp4, %rp4, 0, 0x2301;\n\tmov.b32 %r22, %rp4;"));
  EXPECT_THAT(packed(16), HasSubstr("prmt.b32 %r22, %r20, %r21, 0x5410;"));
}

}  // namespace
}  // namespace readpath::ptx
