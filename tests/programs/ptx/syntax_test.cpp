#include "programs/ptx/binaries/dump.hpp"
#include "programs/ptx/binaries/mangling.hpp"
#include "small_module.hpp"

namespace readpath::ptx {
namespace {

using ::testing::HasSubstr;

std::string refusal_of(const std::string& text) {
  return error_of([&] { find_tables(read_module(text, "a.ptx")); });
}

TEST(Reader, KeepsWhatItDoesNotUnderstand) {
  const std::string text = std::string(kPreamble) +
                           ".future 1, {2};\n.entry k()\n.newhint 4, 2\n{\n"
                           "\tteleport.sync::far.b32 %somewhere, (1 + 2) * 3;\n"
                           "\t.pragma \"a;b}\";\n}\n.section .debug_x { .b8 1 }\n";
  EXPECT_EQ(print(read_module(text, "a.ptx")), text);
  EXPECT_EQ(refusal_of(text), "no error");
}

TEST(Reader, ReadsDeclarations) {
  const Module module =
      read_module(std::string(kPreamble) +
                      ".visible .const.align 16 .v4.f32 a[2][3], b[] = {{1,2,3,4}, {5,6,7,8}};\n"
                      ".global .attribute(.managed) .u64 c = generic(a)+4;\n"
                      ".file 1 \"C:\\\\caf\\303\\251.cu\", 0, 0\n",
                  "a.ptx");
  ASSERT_EQ(module.variables.size(), 3);
  EXPECT_EQ(module.variables[0].bytes, 96);
  EXPECT_EQ(module.variables[1].bytes, 32);
  EXPECT_TRUE(module.variables[2].managed);
  EXPECT_THAT(module.variables[2].mentions, ::testing::ElementsAre("a"));
  EXPECT_EQ(module.files.at(1), "C:\\café.cu");
  EXPECT_THAT(print(module), HasSubstr(".v4.f32 a[2][3];\n.visible .const.align 16 .v4.f32 b[] ="));
}

TEST(Reader, NamesTheLineAndTheCause) {
  const std::string start = std::string(kPreamble) + ".entry k() {\n.reg .b32 %r<2>;\n";
  const std::pair<std::string, const char*> cases[] = {
      {"", "a.ptx:1: expected PTX to start with .version"},
      {".version 12.0\n.target sm_200", "a.ptx:1: PTX version 12.0 is unknown"},
      {".version 8.0\n", "expected a .target directive"},
      {start + "ret;\n", "a.ptx:7: expected an instruction or '}', but the text ends: it is cut"},
      {start + "mov.u32 %r1,", "a.ptx:6: expected ';', but the text ends"},
      {start + "mov.u32 %r1, 1\nret;}", "a.ptx:7: expected ',' or ';', not 'ret'"},
      {start + "ld.const.u32 %r1, [%r0;}", "expected ']', not ';'"},
      {start + "ld.const.u32 %r1, [gone];}", "a.ptx:6: gone is not declared"},
      {start + "ld.const.u32 %r1;}", "lacks an operand"},
      {start + "bra nowhere;}", "nowhere is not declared"},
      {start + ".loc 1 2 3\nret;}", "no .file 1 is declared"},
      {start + "ret;\n.entry j() {}", "expected '}' before the next function"},
      {start + "/* ret;}", "a comment is never closed"},
      {start + "\x01}", "byte 0x01 is not PTX"},
      {start + "}}", "expected a directive, not '}'"},
      {start + "}" + kPreamble, "a second module"},
      {start + std::string(300, '{'), "limit of 256"},
      {start + "add.u32 " + std::string(300, '('), "limit of 256"},
      {std::string(kPreamble) + ".func f(); .entry k() { call f; }", "f has no body"},
      {std::string(kPreamble) + ".const .b8 a[4] = {1, 2", "the rest of an initializer"},
      {std::string(kPreamble) + ".const .b64 a[4000000000][4000000000];", "larger than 1 TiB"}};
  for (const auto& [text, cause] : cases) EXPECT_THAT(refusal_of(text), HasSubstr(cause)) << text;
}

TEST(Reader, TakesAByteOrderMarkWindowsLinesAndAClosingZero) {
  const std::string text = "\xEF\xBB\xBF// a\r\n.version 8.0\r\n.target sm_80\r\n";
  EXPECT_EQ(print(read_module(text + '\0', "a.ptx")), ".version 8.0\n.target sm_80\n");
}

TEST(Dump, SplitsModulesAndKeepsOnlyKernelsResources) {
  const Dump dump = read_dump(
      "Fatbin ptx code:\narch = sm_80\n\n.version 8.0\n\nmember x.a:b.o:\nFatbin elf code:\n"
      "arch = sm_90\n Function k:\n  REG:12 STACK:16 SHARED:64 LOCAL:8 CONSTANT[0]:528\n"
      " Function f:\n  REG:4 STACK:0\nFatbin ptx code:\n.version 8.1\n");
  ASSERT_EQ(dump.modules.size(), 2);
  EXPECT_EQ(dump.modules[0].text, ".version 8.0\n\n");
  EXPECT_EQ(dump.modules[1].text, ".version 8.1\n");
  ASSERT_EQ(dump.resources.size(), 1);
  const Resources& used = dump.resources[0];
  EXPECT_EQ(
      std::tie(used.kernel, used.architecture, used.registers, used.local_bytes, used.shared_bytes),
      std::tuple("k", "sm_90", 12, 24, 64));
}

TEST(Dump, PrefersTheNewestCodeThatTheGpuRuns) {
  const std::vector<const char*> best_first = {"sm_90", "sm_80", "sm_75", "sm_90a", "sm_120"};
  for (std::size_t i = 1; i < best_first.size(); ++i) {
    EXPECT_LT(misfit(best_first[i - 1], 100), misfit(best_first[i], 100)) << best_first[i];
  }
  EXPECT_LT(misfit("sm_90a", 90), misfit("sm_90", 90));
  EXPECT_LT(misfit("sm_100f", 103), kCannotRun);
  EXPECT_GE(misfit("sm_100f", 120), kCannotRun);
}

TEST(Names, AreShortenedToWhatTheSourceHas) {
  EXPECT_EQ(short_name("_ZN12_GLOBAL__N_14blurILi3EEEvPf"), "blur<3>");
  EXPECT_EQ(short_name("_ZN8__main__4toneB2v1B7cw51cXTE5ArrayIfLi1EE"), "tone");
}

TEST(PtxasOptions, AreReadInEachSpellingAndTravelWithThePtx) {
  const PtxasOptions all{64, 1, true};
  for (const char* words : {"ptxasOptions = -O1 -dlcm=cg  -maxrregcount=64 --generate-line-info ",
                            "-maxrregcount 64 -O 1 -dlcm cg -arch sm_90",
                            "--opt-level=1 --def-load-cache=cg --maxrregcount=64"}) {
    EXPECT_EQ(read_ptxas_options(words), all) << words;
  }
  EXPECT_EQ(comment_for(read_ptxas_options("-O3 -v -Ofc max -dlcm=ca")), "");
  for (const PtxasOptions& options : {all, PtxasOptions{.most_registers = 32}, PtxasOptions{}}) {
    const Module module = read_module(kPreamble + comment_for(options), "a.ptx");
    EXPECT_EQ(ptxas_options_of(*module.storage), options);
  }
}

}  // namespace
}  // namespace readpath::ptx
