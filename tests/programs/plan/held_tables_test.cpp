// Tables whose pointer is in memory, from a capture to a verdict.
#include "programs/output/tried/answers.hpp"
#include "programs/output/tried/words.hpp"
#include "tests/programs/ptx/small_module.hpp"
#include "tests/programs/world.hpp"

namespace readpath::programs {
namespace {

constexpr const char* kBehindArgument = "ld.param.u64 h, [p]; ld.global.u64 a, [h+8];";
constexpr const char* kInConstant = "ld.const.u64 a, [T+8];";
constexpr const char* kStaged = "shared:the_pointer_at_byte_8_behind_argument_1";

class HeldTable : public World {
 protected:
  static constexpr std::uint64_t kTable = 0x4000;

  HeldTable() {
    using capture::BlockKind;
    capture_.memory[0].blocks = {{BlockKind::symbol, "T", 0x9000, 1024, 0, 1},
                                 {BlockKind::allocation, "", 0x1000, 16, 0, 1},
                                 {BlockKind::allocation, "", kTable, 2048, 0, 1}};
    point(kTable, kTable + 1024);
    script_.last_offset = {{"p", 8}, {"T", 8}};
  }

  void point(std::uint64_t behind_argument, std::uint64_t in_constant) {
    std::string bytes(capture_.memory[0].bytes(), 0);
    std::memcpy(&bytes[8], &in_constant, 8);
    std::memcpy(&bytes[1024 + 8], &behind_argument, 8);
    capture::write_file(capture::memory_file(folder_.path(), 1), bytes);
  }

  // `pointer` leaves it in a.
  void add_reader(const std::string& pointer, const char* load = "ld.global") {
    add_kernel("k", fmt::format("{{ .reg .b64 h, a, b; .reg .b32 v; {} add.s64 b, a, %masked; "
                                "{}.u32 v, [b]; }}\n",
                                pointer, load));
  }

  std::vector<std::string> answers() {
    const KernelRecord& kernel = judged();
    std::vector<std::string> found;
    if (kernel.verdict != Verdict::ask) return found;
    for (const Doubt& doubt : kernel.variants[kernel.faster.value()].doubts) {
      found.push_back(doubt.assumption);
    }
    return found;
  }

  std::string why_left_out() {
    const KernelRecord& kernel = judged();
    EXPECT_EQ(kernel.verdict, Verdict::leave);
    return reason_of(kernel.tables.at(1));
  }
};

TEST_F(HeldTable, MovesOnceTheAuthorHasAnswered) {
  add_reader(kBehindArgument);
  script_.micros[kStaged] = 10;
  const std::vector<std::string> asked = answers();
  EXPECT_THAT(asked, ::testing::ElementsAre("lut:entries=256", "lut=read-only"));
  EXPECT_THAT(question_of(record_.kernels[0]), ::testing::HasSubstr("or change that pointer"));
  for (const std::string& answer : asked) assume(answer);
  EXPECT_EQ(judged().verdict, Verdict::move);
  EXPECT_EQ(record_.diff, "k: *(p+8) to shared\n");
}

TEST_F(HeldTable, IsReadOnlyByTheCodeOnlyIfItsPointerIsToo) {
  add_reader(kBehindArgument, "ld.global.nc");
  script_.micros[kStaged] = 10;
  EXPECT_THAT(answers(), ::testing::ElementsAre("lut:entries=256", "lut=read-only"));
}

TEST_F(HeldTable, IsHeldAgainstTheAllocationThatItsSymbolPointsInto) {
  add_reader(kInConstant, "ld.global.nc");
  script_.micros["shared:the_pointer_at_byte_8_of_T"] = 10;
  EXPECT_THAT(answers(), ::testing::ElementsAre("lut:entries=256"));
  assume("lut:entries=257");
  EXPECT_THAT(ptx::error_of([&] { judged(); }), ::testing::HasSubstr("ends after 256 entries"));
}

TEST_F(HeldTable, JoinsOtherMovesButNotThatOfItsHolder) {
  add_reader(kBehindArgument + read_of("G", "global"));
  source_.is_restrict = true;
  script_.micros.insert({{kStaged, 50}, {"shared:argument_1", 50}, {"shared:G", 50}});
  const std::vector<VariantRecord>& variants = judged().variants;
  const auto joins_it = [&](const VariantRecord& variant) {
    return variant.standing.runs() && variant.moves.size() > 1 && variant.moves.back().table == 2;
  };
  const auto joint = std::ranges::find_if(variants, joins_it);
  ASSERT_NE(joint, variants.end());
  EXPECT_EQ(moves_in_words(record_.kernels[0], *joint), "G and lut to shared");
}

TEST_F(HeldTable, IsLeftOutWithoutCostingTheVerdict) {
  add_reader(kBehindArgument);
  script_.micros[kStaged] = 10;
  script_.written = {"*(p+8)"};
  EXPECT_EQ(why_left_out(), "the launch also writes there");
  script_.written = {};
  script_.last_offset["*(p+8)"] = 1 << 28;
  EXPECT_EQ(why_left_out(), "it is a streamed input, not a table");
  script_.last_offset.erase("*(p+8)");
  point(0, 0);
  EXPECT_EQ(why_left_out(), "the capture does not show where it points");
}

TEST_F(HeldTable, IsListedIfAnInitializerHasItsAddress) {
  ptx_ += ".const .align 8 .u64 choice[128] = {generic(T), generic(U)};\n";
  script_.last_offset["choice"] = 8;
  add_reader(".reg .b64 c; mov.u64 h, choice; add.s64 c, h, %any; ld.const.u64 a, [c];");
  EXPECT_EQ(why_left_out(), "it is read through choice, which holds its address");
  EXPECT_EQ(record_.kernels[0].tables.size(), 3);
}

}  // namespace
}  // namespace readpath::programs
