// Kernels whose threads each copy an argument, from a capture to a verdict.
#include <nlohmann/json.hpp>

#include "programs/output/tried/answers.hpp"
#include "tests/programs/world.hpp"

namespace readpath::programs {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class CopyingKernel : public World {
 protected:
  CopyingKernel() {
    add_kernel("k", R"({ .local .align 8 .b8 depot[16]; .reg .b64 a, b, c; .reg .b32 v;
      mov.u64 a, depot;
      ld.param.u64 b, [s]; st.local.u64 [a], b; ld.param.u64 c, [s+8]; st.local.u64 [a+8], c;
      .loc 1 9 0
      st.local.u32 [a+4], %r0;
      { .reg .b64 d; add.s64 d, a, %masked; ld.local.u32 v, [d]; } })");
    ptx_.replace(ptx_.find(".u64 p"), 6, ".u64 p, .param .align 8 .b8 s[16]");
    script_.local_bytes = 16;
  }

  void offer(const std::string& steps, double micros) {
    for (const std::string& useless : kind_names(CureStep::kKindNames)) {
      source_.rebuilt.try_emplace("k: " + useless + "\n", Rebuilt{"", "as it was", 1, true});
    }
    source_.rebuilt["k: " + steps + "\n"] = {.ptx = "cured", .spares_others = true};
    script_.micros["in_place:" + steps] = script_.micros["original:patch"] = micros;
  }

  // The text, which the saved record must give again.
  std::string told() {
    run_.context.tried = saved_form(record_);
    record_.gpu = run_.context.gpu.name;
    std::string text = tried_text(record_);
    EXPECT_EQ(tried_text(record_in(run_, "run.json")), text);
    return text;
  }
};

TEST_F(CopyingKernel, GetsTheFastestCureAsAPatch) {
  offer("grid_constant", 30);
  offer("inlined", 10);
  const KernelRecord& kernel = judged();
  EXPECT_EQ(verdict_of(kernel),
            "move argument 2 out of local memory (by `__forceinline__`). 10× faster, 100 to 10.0 "
            "µs, same output.");
  EXPECT_EQ(record_.diff, "k: inlined\n");
  EXPECT_EQ(kernel.proof, Proof::replayed);
  EXPECT_NEAR(record_.patch_saving_ns, 900'000, 1);
  EXPECT_THAT(told(), AllOf(HasSubstr("`__grid_constant__` 30.0"), Not(HasSubstr("Can you"))));
  const auto best = nlohmann::json::parse(tried_json(record_))["kernels"][0]["best"];
  EXPECT_EQ(best["moves"], nlohmann::json({{"depot", "in_place"}}));
}

TEST_F(CopyingKernel, IsJudgedByAllItsLaunches) {
  add_launches(capture_.kernels[0], 11, 10, 100);
  offer("inlined", 50);
  script_.micros["k#11/in_place:inlined"] = 200;
  EXPECT_EQ(judged().verdict, Verdict::leave);
}

TEST_F(CopyingKernel, WithoutACureGetsItsLineAndItsCost) {
  script_.micros["original:patch"] = 180;
  const KernelRecord& kernel = judged();
  EXPECT_EQ(kernel.verdict, Verdict::ask);
  EXPECT_THAT(question_of(kernel),
              AllOf(HasSubstr("crc.cu:9"), HasSubstr("adds 80.0 µs"), HasSubstr("plain flags")));
  EXPECT_THAT(told(), HasSubstr("crc.cu:9"));
  const auto best = nlohmann::json::parse(tried_json(record_))["kernels"][0]["best"];
  EXPECT_EQ(best["question"], question_of(kernel));
  EXPECT_TRUE(best["moves"].empty() && record_.diff.empty());
}

TEST_F(CopyingKernel, KeepsItsLineInTheQuestionBesideAMoveInDoubt) {
  script_.micros["original:patch"] = 180;
  script_.micros["constant:argument_1"] = 90;
  ptx_.insert(ptx_.find(".loc 1 9 0"), "{" + pointer_read("%any") + "}");
  const KernelRecord& kernel = judged();
  ASSERT_TRUE(kernel.faster);
  const auto best = nlohmann::json::parse(tried_json(record_))["kernels"][0]["best"];
  EXPECT_EQ(best["verdict"], "ask");
  EXPECT_THAT(best["question"].get<std::string>(),
              AllOf(HasSubstr("crc.cu:9"), HasSubstr(question_on_faster(kernel))));
  EXPECT_THAT(question_on_faster(kernel), Not(HasSubstr("crc.cu:9")));
}

TEST_F(CopyingKernel, GetsNoCureThatDiffersOrChangesOtherKernels) {
  offer("inlined", 10);
  offer("reference", 10);
  script_.micros["original:patch"] = 180;
  script_.differs = {"in_place:inlined"};
  source_.rebuilt["k: reference\n"].spares_others = false;
  EXPECT_EQ(judged().verdict, Verdict::ask);
  EXPECT_TRUE(record_.diff.empty());
  EXPECT_FALSE(record_.has_failure());
}

TEST_F(CopyingKernel, IsLeftOnlyIfItsCopyWasMeasuredCheap) {
  script_.micros["original:patch"] = 103;
  EXPECT_EQ(judged().verdict, Verdict::leave);
  script_.crashes = {"original:patch"};
  EXPECT_EQ(judged().verdict, Verdict::ask);
}

TEST_F(CopyingKernel, HasNothingToJudgeIfPtxasRemovedTheCopy) {
  script_.local_bytes = 0;
  EXPECT_EQ(judged().verdict, Verdict::none);
  EXPECT_FALSE(record_.judged_nothing());
}

}  // namespace
}  // namespace readpath::programs
