#include <fmt/format.h>

#include "programs/capture/format/folder.hpp"
#include "programs/ptx/survey/needs.hpp"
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
               fmt::format("{0} -arch=sm_80 {1} -o '{2}.out' '{2}'", NVCC, stage, file).c_str()) ==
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

}  // namespace
}  // namespace readpath::programs
