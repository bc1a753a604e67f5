#include "programs/patch/rebuilder.hpp"

#include <gmock/gmock.h>

#include "programs/capture/format/folder.hpp"
#include "system/private_folder.hpp"
#include "system/process.hpp"

namespace readpath::programs {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kTable = "namespace { __constant__ int table[256]; }\n";

class Rebuilding : public ::testing::Test {
 protected:
  void SetUp() override {
    if (run_for_output({"env", "nvcc", "--version"}).exit.status() != 0)
      GTEST_SKIP() << "needs nvcc";
    for (const char* folder : {"src", "tables"}) create_directory(root_.path() / folder);
    capture::write_file(root_.path() / "tables/t.h", kTable);
    capture::write_file(root_.path() / "src/k.cu", R"(#include "../tables/t.h"
      #ifndef STEP
      #define STEP 3
      #endif
      namespace { __global__ void k(int* data) { *data = table[*data] + STEP; } }
      void run(int* data) { cudaMemcpyToSymbol(table, data, 4); k<<<1, 1>>>(data); })");
  }

  TableUse built_with(const std::string& flag) {
    const std::string file = root_.path() / "k.ptx";
    run_for_output(
        {"nvcc", "-ptx", "-lineinfo", "-arch=sm_80", flag, "-o", file, root_.path() / "src/k.cu"});
    module_ = ptx::read_module(capture::read_file(file), file);
    kernels_ = find_tables(module_);
    return {&module_, &kernels_, &kernels_.at(0)};
  }

  static Draft declaring(const std::string& text) { return {text, {}, {{"tables/t.h", text}}}; }

  const PrivateFolder root_;
  Rebuilder rebuilder_{canonical(root_.path())};
  ptx::Module module_;
  std::vector<ptx::Kernel> kernels_;
};

TEST_F(Rebuilding, GivesThePatchedKernelUnderItsOldNamesOrTheCompilersError) {
  const TableUse use = built_with("-O3");
  EXPECT_THAT(
      rebuilder_.rebuild(use, declaring("namespace { __device__ int table[256]; }")).value().ptx,
      AllOf(HasSubstr(std::string(module_.functions[use.kernel->function].name)),
            HasSubstr(use.kernel->tables.at(0).name), Not(HasSubstr("ld.const"))));
  EXPECT_THAT(rebuilder_.rebuild(use, declaring("\n")).value().error,
              HasSubstr("\"table\" is undefined"));
  EXPECT_EQ(capture::read_file(root_.path() / "tables/t.h"), kTable);
}

TEST_F(Rebuilding, SaysNothingOfABuildThatItCannotRepeat) {
  EXPECT_FALSE(rebuilder_.rebuild(built_with("-DSTEP=4"), declaring("\n")));
}

}  // namespace
}  // namespace readpath::programs
