// What `try` writes must compile: the instrumented PTX, and every edit.
#include <fmt/format.h>

#include "programs/capture/format/folder.hpp"
#include "programs/ptx/survey/needs.hpp"
#include "system/private_folder.hpp"
#include "tests/programs/plan/support.hpp"

namespace readpath::tryout {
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

// The source that Lookups stands for, with one edit made as its comments say.
std::string edited_source(const std::string& table, const std::vector<EditStep>& steps) {
  const std::string name = table == "p" ? "arg1" : table == "s" ? "arg4" : table;
  std::map<EditStep::Place, std::string> code;
  for (const EditStep& step : steps) code[step.place] += step.code + '\n';
  const auto qualifier = [&](const char* symbol, const char* usual) {
    return table == symbol && code.contains(EditStep::declaration) ? code[EditStep::declaration]
                                                                   : usual;
  };
  std::string read = code.contains(EditStep::reads) ? code[EditStep::reads] : name + "[i]";
  if (!steps.empty() && steps.back().where.ends_with("in place of " + name))
    read += table == "s" ? ".values[i]" : "[i]";
  if (table == "s" && read.starts_with("__ld")) read.replace(read.find("[i]"), 0, ".values");
  return fmt::format(
      "#undef G_copies\n{} float T[256]; {} unsigned char U[255]; {} double G[512];\n{}"
      "__global__ void k(const unsigned* __restrict__ arg1, double* out, int i, {} Row arg4) {{\n{}"
      "*out = {};\n}}\nvoid host(const unsigned* arg1, Row arg4) {{\n{}}}\n",
      qualifier("T", "__constant__"), qualifier("U", "__constant__"), qualifier("G", "__device__"),
      code[EditStep::file_scope], code[EditStep::parameter], code[EditStep::kernel_entry], read,
      code[EditStep::host]);
}

TEST_F(WithToolkit, EveryEditCompiles) {
  Lookups code;
  std::string source = "struct Row { unsigned values[16]; };\n";
  int count = 0;
  for (const Variant& variant :
       single_moves(code.module, code.kernel, code.facts, {}, code.tables)) {
    code.captured.snapshot.block[1] = 1 + count % 2;
    source += fmt::format("namespace n{} {{\n{}}}\n", count++,
                          edited_source(code.tables[variant.moves[0].table].name,
                                        edit_steps(code.to_make(variant.moves))));
  }
  EXPECT_EQ(count, 31);
  EXPECT_TRUE(compiles("edits.cu", source, "-ptx --Werror all-warnings")) << source;
}

}  // namespace
}  // namespace readpath::tryout
