// Kernels of Numba, Triton, torch.compile and JAX, from a capture to the words.
#include "programs/output/tried/answers.hpp"
#include "tests/programs/world.hpp"

namespace readpath::programs {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class PythonKernel : public World {
 protected:
  PythonKernel() {
    replace("/src/crc.cu", "/src/app.py");
    for (const int line : {7, 8, 9})
      ptx_ += fmt::format(".const .align 4 .b8 {}[1024];\n", steps(line));
    source_.is_restrict = true;
    source_.placements[Path::shared] = Placement::withheld;
  }

  static std::string steps(int line) { return fmt::format("_cudapy_cmem$STEPS${}$1$same$", line); }

  static std::string numba_name(const std::string& function) {
    return fmt::format("_ZN8__main__{}{}B2v1B8cw51cXTLEi", function.size(), function);
  }

  void replace(const std::string& old, const std::string& with) {
    ptx_.replace(ptx_.find(old), old.size(), with);
  }

  void add_with_fixed_block(const std::string& name) {
    add_kernel(name, pointer_read());
    replace("(.param .u64 p)", "(.param .u64 .ptr .global .align 1 p) .reqntid 256");
  }

  std::vector<Path> paths_tried() {
    std::vector<Path> paths;
    for (const VariantRecord& variant : judged().variants) {
      if (!variant.moves.empty()) paths.push_back(variant.moves[0].path);
    }
    return paths;
  }
};

TEST_F(PythonKernel, NumbaMovesAllMentionsOfAnArrayAsOne) {
  add_kernel(numba_name("scramble"), read_of(steps(7)) + read_of(steps(8)));
  script_.micros["global:STEPS+STEPS_1"] = 10;
  EXPECT_EQ(paths_tried(), (std::vector{Path::global, Path::shared}));
  EXPECT_THAT(tried_text(record_), HasSubstr("\nscramble: move STEPS to a device array. 10"));
  EXPECT_EQ(record_.changes, 1);
}

TEST_F(PythonKernel, NumbaIsTimedWithTheGenericLoadsOfItsPatch) {
  add_kernel(numba_name("scramble"), read_of(steps(7)));
  const ptx::Module module = ptx::read_module(ptx_, "numba.ptx");
  const std::string moved = rewrite(module, find_tables(module).at(0), {{0, Path::global}}).ptx;
  EXPECT_THAT(moved, HasSubstr("ld.u32 v,"));
}

TEST_F(PythonKernel, NumbaAsksAboutAnArrayThatMayChangeBeforeItIsFrozen) {
  add_kernel(numba_name("scramble"), read_of(steps(7)));
  script_.micros["global:STEPS"] = 10;
  source_.is_restrict = false;
  EXPECT_THAT(question_of(judged()), HasSubstr("change `STEPS` after the kernel is defined"));
  assume(answers_of(record_.kernels[0]).at(0));
  EXPECT_EQ(judged().verdict, Verdict::move);
}

TEST_F(PythonKernel, NumbaPricesOnlyTheKernelsThatRunThePatchedLines) {
  add_kernel(numba_name("scramble"), read_of(steps(7)) + read_of(steps(8)));
  add_kernel(numba_name("other"), read_of(steps(9)));
  source_.second_copy = Placement::withheld;
  script_.micros.insert({{"global:STEPS+STEPS_1", 10}, {"global:STEPS", 300}});
  EXPECT_EQ(judged().verdict, Verdict::move);
  replace(steps(9) + ";", steps(8) + ";");  // as in a device function that both call
  EXPECT_EQ(judged().verdict, Verdict::leave);
}

TEST_F(PythonKernel, TritonIsAskedInItsOwnWordsAndGetsNoAssume) {
  add_with_fixed_block("tone");
  script_.micros["shared:curve"] = 50;
  EXPECT_EQ(paths_tried(), std::vector{Path::shared});
  EXPECT_THAT(question_of(record_.kernels[0]), HasSubstr("`tl.gather`"));
  EXPECT_THAT(tried_text(record_), Not(HasSubstr("--assume")));
  EXPECT_THAT(tried_text(record_), HasSubstr("`curve`, 1 KiB by pointer"));
}

TEST_F(PythonKernel, AGeneratedKernelIsLeftWithNoVariantReplayed) {
  add_with_fixed_block("triton_poi_fused_fusion");
  EXPECT_EQ(paths_tried(), std::vector<Path>());
  EXPECT_EQ(record_.kernels[0].verdict, Verdict::leave);
  EXPECT_THAT(verdict_of(record_.kernels[0]), HasSubstr("torch.compile offers no move"));
  EXPECT_THAT(tried_text(record_), HasSubstr("a read at app.py:7"));

  // XLA gives no source lines.
  replace(".file 1 \"/src/app.py\"", "");
  replace(".loc 1 7 0", "");
  EXPECT_THAT(verdict_of(judged()), HasSubstr("JAX offers no move"));
  EXPECT_THAT(tried_text(record_), Not(HasSubstr("-lineinfo")));
}

}  // namespace
}  // namespace readpath::programs
