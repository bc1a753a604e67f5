// Runs each kernel of traps.cu as written and with every move, and compares all that it writes.
#include <cstring>
#include <random>

#include <gtest/gtest.h>

#include "driver.hpp"
#include "tests/programs/ptx/compiled/every_move.hpp"

namespace readpath::ptx {
namespace {

using Bytes = std::vector<unsigned char>;

Bytes seeded_bytes(std::string_view name, std::int64_t count) {
  std::seed_seq seed(name.begin(), name.end());
  std::mt19937 random(seed);
  Bytes bytes(count);
  for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(random());
  return bytes;
}

// One module on the GPU, with seeded tables and arguments.
class Launch {
 public:
  Launch(const Module& module, const Kernel& kernel, const Rewritten& code)
      : module_(module), kernel_(kernel), function_(module.functions[kernel.function]) {
    CALL(cuModuleLoadData, &loaded_, code.ptx.c_str());
    CALL(cuModuleGetFunction, &entry_, loaded_, std::string(function_.name).c_str());
    dynamic_bytes_ = std::max(kDynamicBytes, code.dynamic_shared_bytes);
    CALL(cuFuncSetAttribute, entry_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
         static_cast<int>(dynamic_bytes_));
    for (const Variable& variable : module.variables) {
      const bool on_device =
          variable.space == StateSpace::constant || variable.space == StateSpace::global;
      if (!on_device || variable.definition.find('=') != std::string_view::npos) continue;
      seeded_.emplace_back(symbol(variable.name), seeded_bytes(variable.name, variable.bytes));
    }
    make_arguments();
    restore();
    fill(code);
  }
  Launch(const Launch&) = delete;
  ~Launch() {
    for (const CUtexObject texture : textures_) DRIVER(cuTexObjectDestroy)(texture);
    for (const CUdeviceptr buffer : buffers_) DRIVER(cuMemFree)(buffer);
    DRIVER(cuModuleUnload)(loaded_);
  }

  // The output of blocks of one, two and three dimensions, none of which divides the items.
  Bytes run() {
    std::vector<void*> arguments;
    arguments.reserve(arguments_.size());
    for (Bytes& argument : arguments_) arguments.push_back(argument.data());
    Bytes output;
    for (const auto& [x, y, z] : {std::array{256U, 1U, 1U}, {8U, 12U, 1U}, {5U, 3U, 3U}}) {
      restore();
      CALL(cuLaunchKernel, entry_, kItems / (x * y * z) + 1, 1, 1, x, y, z,
           static_cast<unsigned>(dynamic_bytes_), nullptr, arguments.data(), nullptr);
      output.resize(output.size() + kBufferBytes);
      CALL(cuMemcpyDtoH, &*(output.end() - kBufferBytes), pointer_in(0, 0), kBufferBytes);
    }
    return output;
  }

 private:
  CUdeviceptr symbol(std::string_view name) const {
    CUdeviceptr address = 0;
    CALL(cuModuleGetGlobal, &address, nullptr, loaded_, std::string(name).c_str());
    return address;
  }

  CUdeviceptr allocate(std::size_t bytes) {
    CALL(cuMemAlloc, &buffers_.emplace_back(), bytes);
    return buffers_.back();
  }

  CUdeviceptr pointer_in(std::size_t argument, std::int64_t offset) const {
    CUdeviceptr pointer = 0;
    std::memcpy(&pointer, &arguments_[argument][offset], sizeof pointer);
    return pointer;
  }

  void make_arguments() {
    for (const Variable& parameter : function_.parameters) {
      Bytes& bytes = arguments_.emplace_back(seeded_bytes(parameter.name, parameter.bytes));
      if (parameter.bytes == sizeof kItems) {
        std::memcpy(bytes.data(), &kItems, sizeof kItems);
        continue;
      }
      const CUdeviceptr pointer = allocate(kBufferBytes + kMisalignment) + kMisalignment;
      seeded_.emplace_back(pointer, seeded_bytes(parameter.name, kBufferBytes));
      const std::size_t offset = parameter.bytes == 8 ? 0 : 96 * 4;  // of Arguments::more
      std::memcpy(&bytes[offset], &pointer, sizeof pointer);
    }
  }

  void restore() const {
    for (const auto& [to, bytes] : seeded_) CALL(cuMemcpyHtoD, to, bytes.data(), bytes.size());
  }

  void fill(const Rewritten& code) {
    std::map<std::string, CUdeviceptr> texels;
    for (const Texture& texture : code.textures) {
      CUDA_RESOURCE_DESC resource{.resType = CU_RESOURCE_TYPE_LINEAR};
      auto& linear = resource.res.linear;
      linear.devPtr = texels[texture.symbol] = allocate(linear.sizeInBytes = texture.bytes);
      linear.numChannels = std::max(texture.texel_bytes / 4, 1);
      linear.format = texture.texel_bytes == 1   ? CU_AD_FORMAT_UNSIGNED_INT8
                      : texture.texel_bytes == 2 ? CU_AD_FORMAT_UNSIGNED_INT16
                                                 : CU_AD_FORMAT_UNSIGNED_INT32;
      const CUDA_TEXTURE_DESC reading{.flags = CU_TRSF_READ_AS_INTEGER};
      CALL(cuTexObjectCreate, &textures_.emplace_back(), &resource, &reading, nullptr);
      CALL(cuMemcpyHtoD, symbol(texture.symbol), &textures_.back(), sizeof(CUtexObject));
    }
    for (const Fill& fill : code.fills) {
      const Table& table = kernel_.tables[fill.table];
      const CUdeviceptr to =
          (texels.contains(fill.symbol) ? texels[fill.symbol] : symbol(fill.symbol)) + fill.at;
      if (table.space == Space::argument) {
        CALL(cuMemcpyHtoD, to, &arguments_[table.argument][fill.first], fill.bytes);
      } else if (table.contents) {
        CALL(cuMemcpyHtoD, to, table.contents->data() + fill.first, fill.bytes);
      } else {
        const CUdeviceptr from = table.space == Space::pointer
                                     ? pointer_in(table.argument, table.offset)
                                     : symbol(module_.variables[table.variable].name);
        CALL(cuMemcpyDtoD, to, from + fill.first, fill.bytes);
      }
    }
  }

  const Module& module_;
  const Kernel& kernel_;
  const Function& function_;
  CUmodule loaded_ = nullptr;
  CUfunction entry_ = nullptr;
  std::int64_t dynamic_bytes_ = 0;
  std::vector<Bytes> arguments_;
  std::vector<std::pair<CUdeviceptr, Bytes>> seeded_;
  std::vector<CUdeviceptr> buffers_;
  std::vector<CUtexObject> textures_;
};

class MovedKernels : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (driver() == nullptr || DRIVER(cuInit)(0) != CUDA_SUCCESS) GTEST_SKIP() << "needs a GPU";
    CUcontext context = nullptr;
    CALL(cuDevicePrimaryCtxRetain, &context, 0);
    CALL(cuCtxSetCurrent, context);
    CALL(cuDeviceGetAttribute, &shared_limit_,
         CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 0);
  }

  int shared_limit_ = 0;
};

// With a kernel's name in READPATH_TRAP, only that kernel runs: a fault spoils all that follows.
TEST_P(MovedKernels, WriteTheSameBits) {
  const Module module = read_traps(GetParam());
  const char* only = std::getenv("READPATH_TRAP");
  int compared = 0;
  for (const Kernel& kernel : find_tables(module)) {
    const std::string name(module.functions[kernel.function].name);
    const std::vector<Variant> variants = every_move(module, kernel, shared_limit_);
    if (variants.empty() || (only != nullptr && name != only)) continue;
    SCOPED_TRACE(name);
    const Bytes expected = Launch(module, kernel, {*module.storage}).run();
    const Bytes untouched = seeded_bytes(module.functions[kernel.function].parameters[0].name, 64);
    ASSERT_FALSE(std::equal(untouched.begin(), untouched.end(), expected.begin()));
    for (const Variant& variant : variants) {
      Bytes output;
      ASSERT_NO_THROW(output = Launch(module, kernel, variant.rewritten(module, kernel)).run())
          << variant.name;
      EXPECT_TRUE(output == expected) << variant.name;
      ++compared;
    }
  }
  std::cout << compared << " moves were compared\n";
  EXPECT_TRUE(only != nullptr || compared > 100);
}

TEST_P(MovedKernels, DifferWhenTheRewriteIsWrong) {
  const Module module = read_traps(GetParam());
  const Kernel kernel = find_tables(module).at(0);
  const auto words = std::find_if(kernel.tables.begin(), kernel.tables.end(),
                                  [](const Table& table) { return table.name == "words"; });
  Rewritten wrong = rewrite(module, kernel, {{words->group, Path::shared}});
  const std::size_t store = wrong.ptx.find("st.shared");
  wrong.ptx.insert(store, "not.b32 %rp8, %rp8; ");
  EXPECT_FALSE(Launch(module, kernel, wrong).run() ==
               Launch(module, kernel, {*module.storage}).run());
}

INSTANTIATE_TEST_SUITE_P(Traps, MovedKernels, ::testing::ValuesIn(builds()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace readpath::ptx
