#include "programs/ptx/cubins/machine_code.hpp"

#include <fstream>
#include <regex>
#include <sstream>

#include <gtest/gtest.h>

#include "system/private_folder.hpp"
#include "system/process.hpp"

namespace readpath::ptx {
namespace {

// Every kind of load that is counted, beside the like ones that are not.
constexpr const char* kLoads = R"(
__constant__ float table[4096];
__device__ __noinline__ float pair(const float* p) { return p[0] + p[1]; }
extern "C" __global__ void counts(float* out, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum = sum * out[threadIdx.x] + table[k];
  out[threadIdx.x] = sum;
}
extern "C" __global__ void lanes(float* out) { out[threadIdx.x] = table[threadIdx.x] + table[7]; }
extern "C" __global__ void locals(float* out, int n) {
  float own[200];
  for (int k = 0; k < n; ++k) own[k] = out[k * n + threadIdx.x];
  own[3] = out[9];
  *out = own[threadIdx.x] + own[n / 2] + own[5] + pair(n > 300 ? own : out);
})";

std::string output_of(const std::vector<std::string>& words) {
  const Transcript done = run_for_output(words);
  if (done.exit.status() != 0) throw std::runtime_error(words[0] + ": " + done.errors);
  return done.output;
}

std::map<std::string, MachineLoads> loads_in_listing(const std::string& listing) {
  const std::regex section(R"(^\.text\.(\w+):)"), uniform(R"( (ULDC|LDCU)\b.*\]\[UR\d)"),
      lane(R"( LDC\b.*\]\[R\d)"), local(R"( LDL\b.*\[(?!R1(\+-?0x\w+)?\]))"), store(R"( STL\b)"),
      generic(R"( LD\b)");
  std::map<std::string, MachineLoads> functions;
  std::string function;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    if (std::smatch name; std::regex_search(line, name, section)) function = name[1];
    if (line.find(" LD") == line.npos && line.find(" ULD") == line.npos &&
        line.find(" STL") == line.npos)
      continue;
    const auto has = [&](const std::regex& pattern) -> int {
      return std::regex_search(line, pattern);
    };
    functions[function] += {has(uniform), has(lane), has(local), has(store), has(generic)};
  }
  return functions;
}

std::vector<int> counts_of(const MachineLoads& loads) {
  return {loads.uniform_constant, loads.lane_constant, loads.indexed_local, loads.local_stores,
          loads.generic};
}

class MachineCode : public ::testing::Test {
 protected:
  void SetUp() override {
    if (std::string_view(CUOBJDUMP).ends_with("NOTFOUND") ||
        std::string_view(NVDISASM).ends_with("NOTFOUND")) {
      GTEST_SKIP() << "needs cuobjdump and nvdisasm";
    }
    setenv("READPATH_CUOBJDUMP", CUOBJDUMP, 1);
    std::ofstream(folder_.path() / "a.cu") << kLoads;
    nvcc("-ptx -arch=compute_75 a.cu");
  }

  std::string nvcc(const std::string& options) const {
    return output_of({"env", "-C", folder_.path(), "sh", "-c", NVCC " " + options});
  }

  PrivateFolder folder_;
};

TEST_F(MachineCode, CountsWhatNvdisasmListsOnEveryArchitecture) {
  std::istringstream architectures(nvcc("--list-gpu-code") + " sm_90a");
  for (std::string architecture; architectures >> architecture;) {
    const int number = std::stoi(architecture.substr(3));
    if (number < kFirstKnownEncoding || number > kLastKnownEncoding) continue;
    SCOPED_TRACE(architecture);
    nvcc("-fatbin a.ptx -arch=" + architecture);
    nvcc("-cubin a.ptx -arch=" + architecture);
    const auto listed =
        loads_in_listing(output_of({NVDISASM, "-c", "-ndf", folder_.path() / "a.cubin"}));
    const auto counted = count_machine_loads(folder_.path() / "a.fatbin", architecture);
    MachineLoads all;
    for (const auto& [function, loads] : listed) {
      ASSERT_TRUE(counted.contains(function)) << function;
      EXPECT_EQ(counts_of(counted.at(function)), counts_of(loads)) << function;
      all += loads;
    }
    for (const int count : counts_of(all)) EXPECT_GT(count, 0);
  }
}

TEST_F(MachineCode, GivesNothingForWhatItCannotRead) {
  nvcc("-fatbin a.ptx -arch=sm_90");
  EXPECT_EQ(count_machine_loads(folder_.path() / "a.fatbin", "sm_90").size(), 3);
  for (const char* architecture : {"sm_80", "sm_61", "sm_200", ""}) {
    EXPECT_TRUE(count_machine_loads(folder_.path() / "a.fatbin", architecture).empty());
  }
  EXPECT_TRUE(count_machine_loads(folder_.path() / "a.ptx", "sm_90").empty());
}

}  // namespace
}  // namespace readpath::ptx
