#include "loaded_kernel.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include <readpath/capacity_error.hpp>
#include <readpath/cuda/device.hpp>

#include "programs/capture/driver.hpp"
#include "programs/ptx/binaries/ptxas_options.hpp"

namespace readpath::programs {
namespace {

// A newer toolkit stamps its version on PTX that an older driver could compile as it is.
bool lower_version(std::string& ptx) {
  const std::size_t dot = ptx.find('.', 1);
  if (!ptx.starts_with(".version") || ptx.at(dot + 1) == '0') return false;
  --ptx[dot + 1];
  return true;
}

// The driver compiles PTX as a whole program, as nvcc does. A linker's code is relocatable, and
// merges fewer constant loads.
CUmodule compile(std::string code, const ptx::PtxasOptions& ptxas) {
  std::string log(4096, 0);
  std::vector<CUjit_option> options;
  std::vector<std::uintptr_t> values;
  const auto set = [&](CUjit_option option, std::uintptr_t value) {
    options.push_back(option);
    values.push_back(value);
  };
  set(CU_JIT_ERROR_LOG_BUFFER, reinterpret_cast<std::uintptr_t>(log.data()));
  set(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, log.size() - 1);
  if (ptxas.most_registers > 0) set(CU_JIT_MAX_REGISTERS, ptxas.most_registers);
  if (ptxas.level) set(CU_JIT_OPTIMIZATION_LEVEL, *ptxas.level);
  if (ptxas.skips_l1) set(CU_JIT_CACHE_MODE, CU_JIT_CACHE_OPTION_CG);
  CUmodule module = nullptr;
  CUresult result = CUDA_SUCCESS;
  do {
    std::vector<std::uintptr_t> answered = values;  // the driver writes the log's length back
    result = READPATH_DRIVER_FUNCTION(cuModuleLoadDataEx)(
        &module, code.c_str(), options.size(), options.data(),
        reinterpret_cast<void**>(answered.data()));
  } while (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION && lower_version(code));
  log.resize(log.find_first_of(std::string_view("\n\0", 2)));
  if (result == CUDA_ERROR_OUT_OF_MEMORY) throw CapacityError("the GPU has no memory left for it");
  if (log.find("too much") != std::string::npos) throw CapacityError(log);
  if (result != CUDA_SUCCESS && !log.empty()) {
    throw std::runtime_error("the driver cannot compile it: " + log);
  }
  capture::check_driver(result, "loading its code");
  return module;
}

int function_attribute(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  READPATH_DRIVER(cuFuncGetAttribute, &value, attribute, function);
  return value;
}

// The most that let one block run.
int registers_for(const capture::Shape& launch) {
  const auto threads = static_cast<int>((launch.threads_per_block() + 127) / 128 * 128);
  return std::min(device_attribute(cudaDevAttrMaxRegistersPerBlock) / threads / 8 * 8, 248);
}

CUtexObject make_texture(CUdeviceptr buffer, const ptx::Texture& texture) {
  CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_LINEAR};
  resource.res.linear = {buffer,
                         texture.texel_bytes == 1   ? CU_AD_FORMAT_UNSIGNED_INT8
                         : texture.texel_bytes == 2 ? CU_AD_FORMAT_UNSIGNED_INT16
                                                    : CU_AD_FORMAT_UNSIGNED_INT32,
                         static_cast<unsigned>(std::max(texture.texel_bytes / 4, 1)),
                         static_cast<std::size_t>(texture.bytes)};
  CUDA_TEXTURE_DESC sampling{};
  sampling.flags = CU_TRSF_READ_AS_INTEGER;
  CUtexObject handle = 0;
  READPATH_DRIVER(cuTexObjectCreate, &handle, &resource, &sampling, nullptr);
  return handle;
}

std::string contents_for(const ptx::Fill& fill, const Subject& subject, const Memory& memory) {
  const ptx::Table& table = subject.kernel.tables[fill.table];
  if (table.space == ptx::Space::argument) {
    const capture::Bytes& value = subject.launch.arguments.at(table.argument);
    return std::string(value.begin(), value.end()).substr(fill.first, fill.bytes);
  }
  if (table.contents) return table.contents->substr(fill.first, fill.bytes);
  const auto found = memory.constants().find(table.name);
  if (found == memory.constants().end()) throw CapacityError("its contents were not captured");
  return found->second.substr(fill.first, fill.bytes);
}

}  // namespace

LoadedKernel::LoadedKernel(const Subject& subject, const Memory& memory, const ptx::Rewritten& code,
                           bool cap_registers)
    : subject_(subject),
      shared_bytes_(
          std::max<std::int64_t>(code.dynamic_shared_bytes, subject.launch.shape.shared_bytes)),
      arguments_(subject.launch.arguments) {
  const capture::Launch& launch = subject.launch;
  ptx::PtxasOptions ptxas = ptx::ptxas_options_of(*subject.module.storage);
  if (cap_registers) ptxas.most_registers = registers_for(launch.shape);
  module_ = compile(code.ptx, ptxas);
  READPATH_DRIVER(cuModuleGetFunction, &function_, module_, subject.captured.name.c_str());
  const auto set = [this](CUfunction_attribute attribute, int value) {
    return READPATH_DRIVER_FUNCTION(cuFuncSetAttribute)(function_, attribute, value) ==
           CUDA_SUCCESS;
  };
  const auto dynamic = static_cast<int>(shared_bytes_);
  if (dynamic > function_attribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) &&
      !set(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, dynamic)) {
    throw CapacityError("a block would need more shared memory than it can have");
  }
  if (launch.carveout >= 0)
    set(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, launch.carveout);
  if (launch.cache_preference != 0) {
    READPATH_DRIVER(cuFuncSetCacheConfig, function_,
                    static_cast<CUfunc_cache>(launch.cache_preference));
  }
  if (!launch.attributes.empty() && launch.persisting_bytes != 0) {
    READPATH_DRIVER(cuCtxSetLimit, CU_LIMIT_PERSISTING_L2_CACHE_SIZE, launch.persisting_bytes);
  }
  set(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
  for (const ptx::MappedMemory& piece : memory.pieces()) {
    places_.push_back(piece.symbol.empty() ? piece.address : find_symbol(piece.symbol));
  }
  for (const capture::Block* symbol : memory.aliases()) follow_alias(*symbol);
  fill(memory, code);
}

// This module has the symbol at an address of its own.
void LoadedKernel::follow_alias(const capture::Block& symbol) {
  const CUdeviceptr here = find_symbol(symbol.symbol);
  for (std::size_t i = 0; here != 0 && i < arguments_.size(); ++i) {
    for (std::size_t at = 0; at + sizeof here <= arguments_[i].size(); at += sizeof here) {
      const std::uint64_t offset = subject_.launch.pointer_at(i, at) - symbol.address;
      const CUdeviceptr moved = here + offset;
      if (offset < symbol.bytes) std::memcpy(&arguments_[i][at], &moved, sizeof moved);
    }
  }
}

void LoadedKernel::fill(const Memory& memory, const ptx::Rewritten& code) {
  for (const auto& [name, contents] : memory.constants()) {
    const CUdeviceptr address = find_symbol(name);
    if (address != 0) READPATH_DRIVER(cuMemcpyHtoD, address, contents.data(), contents.size());
  }
  std::map<std::string, CUdeviceptr> buffers;
  for (const ptx::Texture& texture : code.textures) {
    READPATH_DRIVER(cuMemAlloc, &buffers[texture.symbol], texture.bytes);
    const CUtexObject handle = make_texture(buffers[texture.symbol], texture);
    READPATH_DRIVER(cuMemcpyHtoD, symbol(texture.symbol), &handle, sizeof handle);
  }
  for (const ptx::Fill& one : code.fills) {
    const ptx::Table& table = subject_.kernel.tables[one.table];
    Copy copy{
        .to = (buffers.contains(one.symbol) ? buffers[one.symbol] : symbol(one.symbol)) + one.at,
        .bytes = static_cast<std::size_t>(one.bytes)};
    if (table.space == ptx::Space::pointer) {
      copy.from = memory.address_before(subject_.pointer_of(table) + one.first, copy.bytes);
    } else {
      copy.contents = contents_for(one, subject_, memory);
    }
    if (table.space == ptx::Space::pointer || table.space == ptx::Space::argument) {
      copies_.push_back(copy);
    } else {
      READPATH_DRIVER(cuMemcpyHtoD, copy.to, copy.contents.data(), copy.contents.size());
    }
  }
}

int LoadedKernel::most_threads() const {
  return function_attribute(function_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
}

void LoadedKernel::launch(cudaStream_t stream) const {
  const capture::Launch& launch = subject_.launch;
  for (const Copy& copy : copies_) {
    if (copy.from != 0) {
      READPATH_DRIVER(cuMemcpyDtoDAsync, copy.to, copy.from, copy.bytes, stream);
    } else {
      READPATH_DRIVER(cuMemcpyHtoDAsync, copy.to, copy.contents.data(), copy.contents.size(),
                      stream);
    }
  }
  std::vector<void*> arguments;
  arguments.reserve(arguments_.size());
  for (const capture::Bytes& argument : arguments_) {
    arguments.push_back(const_cast<std::uint8_t*>(argument.data()));
  }
  std::vector<CUlaunchAttribute> attributes;
  for (const capture::Bytes& attribute : launch.attributes) {
    std::memcpy(&attributes.emplace_back(), attribute.data(),
                std::min(attribute.size(), sizeof(CUlaunchAttribute)));
  }
  if (launch.cooperative) {
    attributes.emplace_back().id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    attributes.back().value.cooperative = 1;
  }
  if (launch.cluster[0] != 0) {
    attributes.emplace_back().id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    attributes.back().value.clusterDim = {launch.cluster[0], launch.cluster[1], launch.cluster[2]};
  }
  const CUlaunchConfig config{launch.shape.grid[0],  launch.shape.grid[1],
                              launch.shape.grid[2],  launch.shape.block[0],
                              launch.shape.block[1], launch.shape.block[2],
                              shared_bytes_,         stream,
                              attributes.data(),     static_cast<unsigned>(attributes.size())};
  const CUresult result =
      READPATH_DRIVER_FUNCTION(cuLaunchKernelEx)(&config, function_, arguments.data(), nullptr);
  if (result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES) {
    throw CapacityError("a block would need more registers than it can have");
  }
  if (result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE) {
    throw CapacityError("the blocks of this cooperative launch would not all fit the GPU");
  }
  capture::check_driver(result, "its launch");
}

KernelInfo LoadedKernel::info() const {
  const auto threads = static_cast<int>(subject_.launch.shape.threads_per_block());
  int blocks = 0;
  READPATH_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, function_, threads,
                  shared_bytes_);
  const int resident = blocks * ((threads + kWarpSize - 1) / kWarpSize) * kWarpSize;
  return {function_attribute(function_, CU_FUNC_ATTRIBUTE_NUM_REGS),
          function_attribute(function_, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
          function_attribute(function_, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + shared_bytes_,
          resident / static_cast<double>(device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor))};
}

CUdeviceptr LoadedKernel::find_symbol(const std::string& name) const {
  CUdeviceptr address = 0;
  const CUresult result =
      READPATH_DRIVER_FUNCTION(cuModuleGetGlobal)(&address, nullptr, module_, name.c_str());
  if (result == CUDA_ERROR_NOT_FOUND) return 0;
  capture::check_driver(result, "cuModuleGetGlobal");
  return address;
}

CUdeviceptr LoadedKernel::symbol(const std::string& name) const {
  const CUdeviceptr address = find_symbol(name);
  if (address == 0) throw std::runtime_error("the compiled kernel lacks " + name);
  return address;
}

}  // namespace readpath::programs
