#include "programs/capture/format/folder.hpp"
#include "support.hpp"
#include "system/private_folder.hpp"

namespace readpath::tryout {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string edit_for(const Lookups& code, std::string_view table, Path path) {
  return edit_text(edit_steps(code.to_make(code.move(table, path))));
}

TEST(Edit, NamesEachPlace) {
  EXPECT_EQ(edit_for(Lookups(), "T", Path::ldg),
            "// Where T is declared: in place of __constant__\n__device__ __align__(16)\n"
            "// crc.cu:31: in place of T[i]\n__ldg(&T[i])\n");
}

TEST(Edit, QuotesTheDeclarationIfTheSourceIsThere) {
  const PrivateFolder folder;
  capture::write_file(
      folder.path() / "a.cu",
      "// __constant__ int T[9];\n  static __device__ __constant__ real T[N] = {1,\n2};");
  EXPECT_THAT(edit_for(Lookups(folder.path() / "a.cu"), "T", Path::ldg),
              HasSubstr("a.cu:2: in place of the __constant__ declaration\n"
                        "static __device__ __align__(16) real T[N] = ...;\n"));
}

TEST(Edit, StagesWithAllThreadsOfABlock) {
  Lookups code;
  EXPECT_THAT(edit_for(code, "T", Path::shared), AllOf(HasSubstr("crc.cu:20: first in the kernel"),
                                                       HasSubstr("i < 256; i += blockDim.x)")));
  code.captured.snapshot.block = {16, 16, 1};
  EXPECT_THAT(edit_for(code, "T", Path::shared), HasSubstr("blockDim.x * blockDim.y * blockDim.z"));
}

TEST(Edit, OptsIntoSharedMemoryPast48KiB) {
  EXPECT_THAT(edit_for(Lookups(), "G", Path::shared_replicated),
              HasSubstr("cudaFuncAttributeMaxDynamicSharedMemorySize, 131072"));
}

TEST(Edit, SaysWhatTheMoveDependsOn) {
  Lookups code;
  const auto depends_on = [&](std::string_view table, Path path) {
    return dependencies_of(code.to_make(code.move(table, path)), {code.kernel});
  };
  EXPECT_THAT(depends_on("T", Path::ldg), ElementsAre());
  code.captured.refilled = {"T"};
  EXPECT_THAT(depends_on("T", Path::ldg), ElementsAre(HasSubstr("refills T")));
  EXPECT_THAT(depends_on("p", Path::constant),
              ElementsAre(HasSubstr("bytes 32 to 543"), HasSubstr("host must copy")));
}

TEST(Edit, NamesTheKernelsThatShareTheTable) {
  const std::string read = "{ .reg .b32 x; mov.u32 x, %tid.x; " + ptx::read_t_at("x") + "}";
  const ptx::SmallModule code(read, ptx::kConstantT + (".visible .entry other() {" + read + "}"));
  const std::vector<TableReport> tables = describe_tables(code.module, code.kernel);
  const auto depends_on = [&](Path path) {
    return dependencies_of({code.module, code.kernel, {}, {}, tables, {{0, path}}},
                           find_tables(code.module));
  };
  EXPECT_THAT(depends_on(Path::shared), ElementsAre(HasSubstr("T is also read by other")));
  EXPECT_THAT(depends_on(Path::constant_indexed), ElementsAre());
}

}  // namespace
}  // namespace readpath::tryout
