// A range that is too narrow corrupts a program, so most of these are refusals.
#include <fmt/format.h>

#include "small_module.hpp"

namespace readpath::ptx {
namespace {

using Bytes = std::optional<std::pair<std::int64_t, std::int64_t>>;

// The code finds the pointer in %rd1, and something unknown in %r9.
Bytes proven(const std::string& code) {
  const SmallModule made(
      "ld.param.u64 %rd0, [p]; cvta.to.global.u64 %rd1, %rd0; ld.param.u32 %r9, [n];" + code);
  const auto bytes = proven_bytes(made.table("p"));
  return bytes ? Bytes({bytes->low, bytes->high}) : std::nullopt;
}

const std::string kByteAtR1 =
    "cvt.s64.s32 %rd7, %r1; add.s64 %rd8, %rd1, %rd7; ld.global.u8 %r8, [%rd8];";

TEST(ProvenBytes, CoverEveryLoadOrAreNotGiven) {
  const std::string fixed = "ld.global.v2.u32 {%r2, %r3}, [%rd1+24]; ld.global.u8 %r4, [%rd1+3];";
  EXPECT_EQ(proven(fixed), Bytes({3, 31}));
  EXPECT_EQ(proven(fixed + "and.b32 %r1, %r9, 63;" + kByteAtR1), Bytes({0, 63}));
  EXPECT_FALSE(proven(fixed + "mov.u32 %r1, %r9;" + kByteAtR1));
  EXPECT_FALSE(proven(fixed + "st.shared.u64 [%r9], %rd1;"));
}

TEST(ProvenBytes, DoNotTakeALongArgumentOrAFloatForASmallNumber) {
  EXPECT_EQ(proven("ld.param.u64 %rd2, [q]; { .reg .b16 h; cvt.u16.u64 h, %rd2;"
                   "cvt.u32.u16 %r1, h; }" +
                   kByteAtR1),
            Bytes({0, 65535}));
  EXPECT_FALSE(proven("ld.param.u64 %rd2, [q]; add.cc.u64 %rd3, %rd2, 4; cvt.u32.u64 %r1, %rd3;" +
                      kByteAtR1));
  EXPECT_FALSE(proven("{ .reg .b16 h; cvt.rzi.s32.bf16 %r1, h; }" + kByteAtR1));
}

TEST(ProvenBytes, FollowAClampOfBothEnds) {
  const auto clamped = [](const std::string& clamp) { return proven(clamp + kByteAtR1); };
  EXPECT_EQ(clamped("max.s32 %r2, %r9, 0; min.s32 %r1, %r2, 255;"), Bytes({0, 255}));
  EXPECT_EQ(clamped("min.s32 %r2, 300, %r9; max.s32 %r1, %r2, 2;"), Bytes({2, 300}));
  EXPECT_EQ(clamped("min.relu.s32 %r1, %r9, 7;"), Bytes({0, 7}));
  for (const char* open : {"max.s32 %r1, %r9, 0;", "min.s32 %r1, %r9, 255;",
                           "max.u32 %r2, %r9, 0; min.s32 %r1, %r2, 255;",
                           "max.s32 %r2, %r9, 0; min.s32 %r1, %r2, %r9;",
                           "min.s32 %r2, %r9, 255; max.u32 %r1, %r2, 0;",
                           "max.s16x2 %r2, %r9, 0; min.s16x2 %r1, %r2, 70000;",
                           "max.s32 %r2, %r9, 0; @%p1 mov.u32 %r2, %r9; min.s32 %r1, %r2, 255;"}) {
    EXPECT_FALSE(clamped(open)) << open;
  }
}

struct CountedLoop {
  int start, stride, bound;
  std::string comparison;
  std::string order;  // of the read, the step and the test

  std::string code() const {
    const std::map<char, std::string> parts = {
        {'r', "ld.global.u8 %r8, [%rd2];"},
        {'s', fmt::format("add.s32 %r1, %r1, {}; add.s64 %rd2, %rd2, 1;", stride)},
        {'t', fmt::format("setp.{}.s32 %p1, %r1, {}; @!%p1 bra E;", comparison, bound)}};
    std::string text = fmt::format("mov.u32 %r1, {}; mov.u64 %rd2, %rd1; L:", start);
    for (const char part : order) text += parts.at(part);
    return text + "bra L; E: ret;";
  }

  bool goes_on(int i) const {
    return (i < bound && (comparison[0] == 'l' || comparison == "ne")) ||
           (i > bound && (comparison[0] == 'g' || comparison == "ne")) ||
           (i == bound && comparison[1] == 'e' && comparison != "ne");
  }

  // The offsets that it reads, or nothing if it runs away.
  std::optional<std::vector<int>> run() const {
    std::vector<int> offsets;
    for (int steps = 0; steps < 50;) {
      for (const char part : order) {
        if (part == 'r') offsets.push_back(steps);
        if (part == 's') ++steps;
        if (part == 't' && !goes_on(start + steps * stride)) return offsets;
      }
    }
    return std::nullopt;
  }
};

TEST(ProvenBytes, OfACountedLoopAreThoseThatItReads) {
  int exact = 0;
  for (const char* order : {"rst", "rts", "srt", "str", "trs", "tsr"}) {
    for (const char* comparison : {"lt", "le", "gt", "ge", "ne"}) {
      for (const int stride : {-3, 1, 4}) {
        for (const int bound : {-7, 2, 10, 11}) {
          const CountedLoop loop{2, stride, bound, comparison, order};
          const auto offsets = loop.run();
          const Bytes bytes = proven(loop.code());
          if (!offsets) {
            EXPECT_FALSE(bytes) << loop.code();
          } else if (bytes && !offsets->empty()) {
            EXPECT_EQ(bytes, Bytes({offsets->front(), offsets->back()})) << loop.code();
            ++exact;
          }
        }
      }
    }
  }
  EXPECT_GT(exact, 120);
}

TEST(ProvenBytes, FollowLoopsAsNvccWritesThem) {
  EXPECT_EQ(proven("mov.u32 %r1, 0; mov.u64 %rd2, %rd1; L: ld.global.u32 %r2, [%rd2];"
                   "ld.global.u32 %r3, [%rd2+12]; add.s64 %rd2, %rd2, 16; add.s32 %r1, %r1, 4;"
                   "setp.ne.s32 %p1, %r1, 256; @%p1 bra L;"),
            Bytes({0, 1023}));
  // Through copies, and with a second way out.
  EXPECT_EQ(proven("mov.u32 %r2, 0; L: mov.u32 %r1, %r2;" + kByteAtR1 +
                   "add.s32 %r3, %r1, 2; mov.u32 %r2, %r3; setp.gt.u32 %p1, 9, %r3;"
                   "setp.ne.s32 %p2, %r8, 0; and.pred %p3, %p2, %p1; @%p3 bra L;"),
            Bytes({0, 8}));
  // Rows, each read backwards under a condition.
  EXPECT_EQ(proven("mov.u32 %r2, 0; O: mad.lo.s32 %r1, %r2, 100, 99; mov.u32 %r3, 0;"
                   "I: @%p4 bra S;" +
                   kByteAtR1 +
                   "S: add.s32 %r1, %r1, -1; add.s32 %r3, %r3, -1; setp.ne.s32 %p1, %r3, -100;"
                   "@%p1 bra I; add.s32 %r2, %r2, 1; setp.lt.u32 %p2, %r2, 10; @%p2 bra O;"),
            Bytes({0, 999}));
}

TEST(ProvenBytes, AreNotGivenForALoopThatMayGoFurther) {
  // At the start, after the read, the step, the test, and after the loop.
  using Parts = std::array<std::string, 5>;
  const Parts plain = {"mov.u32 %r1, 0;", "", "add.s32 %r1, %r1, 1;",
                       "setp.lt.u32 %p1, %r1, 8; @%p1 bra L;", ""};
  const auto with = [&](const std::map<int, std::string>& changes) {
    Parts parts = plain;
    for (const auto& [index, text] : changes) parts.at(index) = text;
    return parts[0] + "L:" + kByteAtR1 + parts[1] + parts[2] + parts[3] + parts[4];
  };
  ASSERT_EQ(proven(with({})), Bytes({0, 7}));
  const std::string second = "setp.lt.u32 %p1, %r2, 8; @%p1 bra L;";
  for (const std::string& code : {
           with({{0, "mov.u32 %r1, %r9;"}}),
           with({{0, "@%p2 mov.u32 %r1, 0;"}}),
           with({{0, "@%p2 bra M; mov.u32 %r1, 0;"}, {1, "M:"}}),
           with({{0, "mov.u32 %r1, 0; O: mov.u32 %r5, 0;"}, {4, "@%p2 bra O;"}}),
           with({{1, "@%p2 add.s32 %r1, %r1, 9;"}}),
           with({{1, "@%p2 bra L;"}}),
           with({{2, "add.s32 %r1, %r1, %r9;"}}),
           with({{2, "mul.lo.s32 %r1, %r1, 2;"}}),
           with({{2, "I: add.s32 %r1, %r1, 1; @%p2 bra I;"}}),
           with({{3, "setp.lt.u32 %p1, %r1, %r9; @%p1 bra L;"}}),
           with({{3, "setp.lt.u32 %p1, %r1, -1; @%p1 bra L;"}}),
           with({{3, "setp.lt.u32 %p1, %r1, 8; @!%p1 bra L;"}}),
           with({{3, "setp.lt.f32 %p1, %r1, 8; @%p1 bra L;"}}),
           with({{3, "@%p2 setp.lt.u32 %p1, %r1, 8; @%p1 bra L;"}}),
           with({{3, "setp.lt.or.u32 %p1, %r1, 8, %p2; @%p1 bra L;"}}),
           with({{3, "setp.lt.u32 %p1, %r1, 8; or.pred %p3, %p1, %p2; @%p3 bra L;"}}),
           with({{3, "@%p2 bra S; setp.ge.u32 %p1, %r1, 8; @%p1 bra E; S: bra L; E: ret;"}}),
           with({{3, "setp.lt.u32 %p1, %r1, 8; @%p1 bra S; mov.u32 %r5, 0; S: bra L;"}}),
           with({{0, "mov.u32 %r1, 0; mov.u32 %r2, 0;"},
                 {1, "@%p2 add.s32 %r2, %r2, 1;"},
                 {3, second}}),
           with({{0, "mov.u32 %r1, 0; mov.u32 %r2, 0;"},
                 {1, "@%p2 bra S; add.s32 %r2, %r2, 1; S:"},
                 {3, second}}),
           with({{0, "mov.u32 %r1, 0; mov.u32 %r2, 9;"},
                 {1, "add.s32 %r2, %r2, -2;"},
                 {3, "setp.gt.u32 %p1, %r2, 0; @%p1 bra L;"}}),
       }) {
    EXPECT_FALSE(proven(code)) << code;
  }
}

}  // namespace
}  // namespace readpath::ptx
