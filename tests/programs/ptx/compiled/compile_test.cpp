#include <cstdlib>
#include <cstring>

#include <elf.h>
#include <gtest/gtest.h>

#include "every_move.hpp"

namespace readpath::ptx {
namespace {

using EveryMove = ::testing::TestWithParam<std::string>;

// A cubin's sections by name, but for those that hold the PTX text and the numbers of its lines.
std::map<std::string, std::string> machine_code(const std::string& text, const std::string& build) {
  const std::string file = std::filesystem::path(TRAPS_FOLDER) / ("printed-" + build);
  std::ofstream(file + ".ptx") << text;
  const std::string command = "'" PTXAS "' -arch=sm_80 -o '" + file + ".cubin' '" + file + ".ptx'";
  if (std::system(command.c_str()) != 0) throw std::runtime_error(command + " failed");
  const std::string cubin = contents_of(file + ".cubin");
  Elf64_Ehdr header;
  std::memcpy(&header, cubin.data(), sizeof header);
  std::vector<Elf64_Shdr> sections(header.e_shnum);
  std::memcpy(sections.data(), &cubin[header.e_shoff], sections.size() * sizeof(Elf64_Shdr));
  std::map<std::string, std::string> contents;
  for (const Elf64_Shdr& section : sections) {
    const std::string name = &cubin[sections[header.e_shstrndx].sh_offset + section.sh_name];
    if (name.find("nv_debug") != std::string::npos || name.ends_with("tab")) continue;
    contents[name] = section.sh_type == SHT_NOBITS
                         ? std::to_string(section.sh_size)
                         : cubin.substr(section.sh_offset, section.sh_size);
  }
  return contents;
}

TEST_P(EveryMove, StartsFromTheSameMachineCode) {
  const Module module = read_traps(GetParam());
  const auto original = machine_code(*module.storage, GetParam());
  const auto printed = machine_code(print(module), GetParam());
  EXPECT_GT(original.at(".text.early_return").size(), 100);
  ASSERT_EQ(printed.size(), original.size());
  for (const auto& [name, bytes] : original) EXPECT_TRUE(printed.at(name) == bytes) << name;
}

TEST_P(EveryMove, Compiles) {
  const Module module = read_traps(GetParam());
  const auto folder = std::filesystem::path(TRAPS_FOLDER) / "moved" / GetParam();
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  std::set<Path> paths;
  for (const Kernel& kernel : find_tables(module)) {
    for (const Variant& variant : every_move(module, kernel, 96 * 1024)) {
      const std::string name(module.functions[kernel.function].name);
      const std::string file = folder / (name + "." + variant.name + ".ptx");
      std::ofstream(file) << variant.rewritten(module, kernel).ptx;
      const std::string command = "'" PTXAS "' -O0 -arch=sm_80 -o /dev/null '" + file + "'";
      EXPECT_EQ(std::system(command.c_str()), 0) << file;
      paths.insert(variant.moves[0].path);
    }
  }
  EXPECT_EQ(paths.size(), kMovePaths.size());
}

TEST(StagingInPieces, CompilesForItsTarget) {
  for (const std::string name : {"large_wide.ptx", "large_bulk.ptx"}) {
    const std::string command = "'" PTXAS "' -arch=sm_90 -o /dev/null '" READPATH_SOURCE_DIR
                                "/tests/programs/ptx/rewrites/" +
                                name + "'";
    EXPECT_EQ(std::system(command.c_str()), 0) << name;
  }
}

// `style` names a function that the kernel does not call, and that reads the other table. It does
// so through `hooks`, as an object does through its table of virtual functions.
TEST(KernelAlone, KeepsTheVariablesThatItUsesWhateverTheyName) {
  const Module module = read_module(R"(
    .version 8.0 .target sm_80 .address_size 64
    .func (.param .b32 result) hook();
    .const .align 4 .u32 steps[4] = {1, 2, 3, 4};
    .global .align 8 .u64 hooks[1] = {hook};
    .const .align 8 .u64 style[2] = {7, generic(hooks)};
    .func (.param .b32 result) hook() { .reg .b32 r; ld.const.u32 r, [steps]; st.param.b32 [result], r; ret; }
    .func idle() { ret; }
    .global .align 8 .u64 unused[1] = {idle};
    .visible .entry k(.param .u64 out) {
      .reg .b64 a, b; .reg .b32 r;
      ld.param.u64 a, [out];
      ld.const.u64 b, [style]; st.global.u64 [a], b;
      ld.const.u32 r, [steps+4]; st.global.u32 [a+8], r;
    })",
                                    "hooks.ptx");
  const Kernel kernel = find_tables(module).back();
  ASSERT_EQ(kernel.tables.size(), 2);
  const std::string file = std::filesystem::path(TRAPS_FOLDER) / "hooks.ptx.moved";
  for (const Move move : {Move{0, Path::global}, {0, Path::shared}, {1, Path::ldg}}) {
    const std::string text = rewrite(module, kernel, {move}).ptx;
    EXPECT_EQ(text.find("idle"), std::string::npos);
    std::ofstream(file) << text;
    const std::string command = "'" PTXAS "' -O0 -arch=sm_80 -o /dev/null '" + file + "'";
    EXPECT_EQ(std::system(command.c_str()), 0) << text;
  }
}

INSTANTIATE_TEST_SUITE_P(Traps, EveryMove, ::testing::ValuesIn(builds()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace readpath::ptx
