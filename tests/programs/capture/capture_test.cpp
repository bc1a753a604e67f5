// A kept capture, and the command's faults that need no GPU.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/program_commands/try.hpp"
#include "programs/capture/format/checksum.hpp"
#include "programs/capture/format/folder.hpp"
#include "programs/capture/format/ranges.hpp"
#include "programs/capture/node_order.hpp"
#include "programs/plan/launches/code_shelf.hpp"
#include "programs/plan/launches/missing_ptx.hpp"
#include "system/private_folder.hpp"
#include "tests/programs/ptx/small_module.hpp"

namespace readpath::cli {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::pair<int, std::string> try_with(std::vector<const char*> words) {
  words.insert(words.begin(), {"readpath", "try"});
  ::testing::internal::CaptureStderr();
  const int code = dispatch(static_cast<int>(words.size()), words.data(), {try_command({})});
  return {code, ::testing::internal::GetCapturedStderr()};
}

class KeptCapture : public ::testing::Test {
 protected:
  KeptCapture() {
    capture::Kernel kernel{"k", capture::checksum("image"), capture::checksum("ptx")};
    kernel.launches = {{.arguments = {{1, 2}}, .memory = 7}};
    files_ = {capture::image_file(path(), kernel.image), capture::ptx_file(path(), kernel.ptx),
              capture::memory_file(path(), 7), capture::index_file(path())};
    capture::write_file(files_[0], "image");
    capture::write_file(files_[1], "ptx");
    capture::write_file(files_[2], "memory");
    capture::write_file(capture::memory_file(path(), 6), "a warm-up");
    capture::seal(path(), {"app",
                           3,
                           false,
                           0,
                           {kernel},
                           {{7, {{.bytes = 6, .checksum = capture::checksum("memory")}}}}});
  }

  const fs::path& path() const { return folder_.path(); }

  const PrivateFolder folder_;
  std::vector<fs::path> files_;
};

TEST_F(KeptCapture, ReadsBackAndHoldsOnlyWhatItNames) {
  const capture::Capture read = capture::open_capture(path());
  EXPECT_EQ(read.program_exit, 3);
  EXPECT_THAT(read.kernels.at(0).launches.at(0).arguments, ElementsAre(ElementsAre(1, 2)));
  EXPECT_THAT(std::vector<fs::path>(fs::directory_iterator(path()), {}),
              ::testing::UnorderedElementsAreArray(files_));
}

TEST_F(KeptCapture, ExitsTwoWhenAnyFileIsChangedCutOrGone) {
  for (const fs::path& file : files_) {
    const std::string whole = capture::read_file(file);
    std::string changed = whole;
    changed[whole.find_first_of("ap3o")] ^= 1;
    for (const std::string& contents :
         {changed, whole.substr(0, whole.size() / 2), std::string()}) {
      capture::write_file(file, contents);
      if (contents.empty()) fs::remove(file);
      const auto [code, said] = try_with({"--replay", path().c_str()});
      EXPECT_EQ(code, kExitBadInput);
      EXPECT_THAT(said, HasSubstr(file.string()));
    }
    capture::write_file(file, whole);
  }
}

TEST_F(KeptCapture, RefusesAnotherFormatByName) {
  capture::write_file(files_[3], R"({"format": 3})");
  EXPECT_THAT(try_with({"--replay", path().c_str()}).second, HasSubstr("format 3"));
}

TEST_F(KeptCapture, OpensWithFieldsThatThisVersionLacksOrHasNotKnown) {
  nlohmann::json index = nlohmann::json::parse(capture::read_file(files_[3]));
  for (const char* field : {"checksum", "format", "stopped"}) index.erase(field);
  index["kernels"][0]["of_a_later_version"] = 1;
  index["checksum"] = capture::checksum(index.dump());
  index["format"] = capture::kFormatVersion;
  capture::write_file(files_[3], index.dump());
  EXPECT_EQ(capture::open_capture(path()).kernels.at(0).name, "k");
}

TEST(ReleasedCapture, OpensWhole) {
  const capture::Capture read =
      capture::open_capture(READPATH_SOURCE_DIR "/tests/released/fixtures/capture");
  const capture::Kernel& kernel = read.kernels.at(0);
  const capture::Launch& launch = kernel.launches.at(0);
  EXPECT_EQ(std::tuple(read.program, kernel.launch_count, kernel.habits.known),
            std::tuple("tiny", 3, false));
  EXPECT_EQ(std::tuple(launch.number, launch.count, launch.time_ns), std::tuple(2, 3, 15776));
  EXPECT_EQ(launch.shape, (capture::Shape{{8, 1, 1}, {256, 1, 1}}));
  EXPECT_EQ(launch.arguments.size(), 2);
  EXPECT_EQ(read.memory_of(launch).bytes(), 17408);
}

TEST_F(KeptCapture, IsNeverWrittenOver) {
  EXPECT_EQ(try_with({"--keep", path().c_str(), "--", "true"}).first, kExitBadInput);
  EXPECT_NO_THROW(capture::open_capture(path()));
}

TEST(TryCommand, RefusesBadUsage) {
  for (const std::vector<const char*>& words :
       std::vector<std::vector<const char*>>{{},
                                             {"--replay", "x", "--", "true"},
                                             {"--path", "param", "--", "true"},
                                             {"--launch", "0", "--", "true"},
                                             {"--assume", "T=sorted", "--", "true"},
                                             {"--assume", "T:entries=", "--", "true"},
                                             {"--seconds", "0", "--", "true"},
                                             {"--out", "x", "--patch", "./x", "--", "true"},
                                             {"--json", "--patch", "/dev/stdout", "--", "true"},
                                             {"--kernel", "(", "--", "true"}}) {
    EXPECT_EQ(try_with(words).first, kExitBadInput);
  }
}

TEST(TryCommand, StartsNothingAndKeepsNothingWithoutAGpu) {
  const PrivateFolder folder;
  const fs::path kept = folder.path() / "kept";
  const fs::path mark = folder.path() / "ran";
  EXPECT_EQ(
      try_with({"--device", "999", "--keep", kept.c_str(), "--", "touch", mark.c_str()}).first,
      kExitUnavailable);
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(PrivateFolder, IsClosedToOthersAndGoesUnlessKept) {
  const PrivateFolder parent;
  for (const bool keep : {false, true}) {
    {
      PrivateFolder folder(parent.path() / "capture");
      EXPECT_EQ(fs::status(folder.path()).permissions(), fs::perms::owner_all);
      capture::write_file(folder.path() / "data", "secret");
      if (keep) folder.keep();
    }
    EXPECT_EQ(fs::is_empty(parent.path()), !keep);
  }
}

TEST(CodeShelf, SaysWhyAKernelIsPassedOver) {
  const PrivateFolder folder;
  using capture::Obstacle;
  programs::CodeShelf shelf(folder.path());
  const auto prospect = [&](const std::string& image, int architecture = 90) {
    capture::write_file(capture::image_file(folder.path(), capture::checksum(image)), image);
    return shelf.inspect({capture::Topic::launch, "k", capture::checksum(image), architecture}, {});
  };
  const std::string with_table = *ptx::SmallModule(ptx::read_t_at("%r0")).module.storage;
  EXPECT_TRUE(shelf.inspect({capture::Topic::launch, "k", 1}, {}).lacks_image);
  EXPECT_THAT(prospect(with_table).needs.symbols, ElementsAre("T"));
  EXPECT_EQ(shelf.code(prospect(with_table).ptx).kernels.size(), 1);
  EXPECT_EQ(prospect(with_table, 75).obstacle.kind, Obstacle::loaded_code);
  EXPECT_EQ(prospect("\177ELF").obstacle.kind, Obstacle::loaded_code);
  const ptx::SmallModule math("ld.global.u32 %r0, [__cudart_pi];", ".global .b32 __cudart_pi[6];");
  EXPECT_THAT(prospect(*math.module.storage).obstacle.detail, HasSubstr("math library"));
  EXPECT_EQ(prospect(*ptx::SmallModule("ret;").module.storage).obstacle.kind, Obstacle::no_table);
}

TEST(CodeShelf, TellsWhoseCodeLacksItsPtx) {
  using capture::Obstacle;
  using programs::why_no_ptx;
  EXPECT_EQ(why_no_ptx("_Z1kPf", "libggml-cuda.so").kind, Obstacle::no_ptx);
  EXPECT_EQ(why_no_ptx("_Z1kPf", "libcublasLt.so.13").detail, "cuBLAS");
  EXPECT_EQ(why_no_ptx("_ZN8__main__4toneB2v1B96cw51cXTLSUwv", "").kind, Obstacle::numba_code);
  EXPECT_EQ(why_no_ptx("loop_gather_fusion", "").kind, Obstacle::loaded_code);
}

TEST(NodeOrder, PausesOnlyWhereNoOtherNodeMayRun) {
  const auto alone = [](std::size_t count, const std::vector<std::pair<size_t, size_t>>& edges) {
    std::vector<std::size_t> nodes;
    for (const auto& [node, runs_alone] : capture::order_nodes(count, edges)) {
      if (runs_alone) nodes.push_back(node);
    }
    return nodes;
  };
  EXPECT_THAT(alone(3, {{2, 0}, {0, 1}, {2, 1}}), ElementsAre(2, 0, 1));
  EXPECT_THAT(alone(5, {{0, 1}, {0, 2}, {1, 3}, {2, 3}, {3, 4}}), ElementsAre(0, 3, 4));
  EXPECT_THAT(alone(5, {{0, 1}, {1, 2}, {2, 3}, {0, 4}}), ElementsAre(0));  // 4 may run late
  EXPECT_THAT(alone(4, {{0, 1}, {1, 2}, {3, 2}}), ElementsAre(2));
  EXPECT_THAT(alone(2, {}), ElementsAre());
}

TEST(AddressRanges, JoinWhereTheyTouch) {
  capture::Ranges ranges;
  for (const capture::Range range : {capture::Range{10, 20}, {40, 50}, {20, 25}}) ranges.add(range);
  EXPECT_EQ(ranges.around(24), (capture::Range{10, 25}));
  EXPECT_FALSE(ranges.around(25));
  EXPECT_THAT(ranges.outside({0, 45}), ElementsAre(capture::Range{0, 10}, capture::Range{25, 40}));
}

}  // namespace
}  // namespace readpath::cli
