#include "images.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iterator>

#include <elf.h>
#include <link.h>
#include <sys/stat.h>

#include "programs/capture/driver.hpp"
#include "programs/capture/format/checksum.hpp"

namespace readpath::capture {
namespace {

constexpr std::uint32_t kWrapperMagic = 0x466243b1;  // nvcc's static record of a fat binary
constexpr std::uint32_t kLinkedWrapper = 2;          // its version with -rdc
constexpr std::uint32_t kFatBinaryMagic = 0xba55ed50;

template <class Value>
Value value_at(const void* code, std::size_t offset) {
  Value value{};
  std::memcpy(&value, static_cast<const char*>(code) + offset, sizeof value);
  return value;
}

// The driver is given no length either.
std::size_t image_length(const void* code) {
  if (value_at<std::uint32_t>(code, 0) == kFatBinaryMagic) {
    return value_at<std::uint16_t>(code, 6) + value_at<std::uint64_t>(code, 8);
  }
  if (std::memcmp(code, ELFMAG, SELFMAG) != 0) return std::strlen(static_cast<const char*>(code));
  const auto elf = value_at<Elf64_Ehdr>(code, 0);
  return std::max(elf.e_shoff + std::size_t{elf.e_shnum} * elf.e_shentsize,
                  elf.e_phoff + std::size_t{elf.e_phnum} * elf.e_phentsize);
}

std::int64_t written_at(const char* file) {
  struct stat status {};
  return stat(file, &status) == 0 ? status.st_mtime : 0;
}

const char* linked_into(const void* code) {
  Dl_info symbol{};
  link_map* file = nullptr;
  if (dladdr1(code, &symbol, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP) == 0) return "";
  return *file->l_name == '\0' ? "/proc/self/exe" : file->l_name;
}

}  // namespace

Image::Image(const void* code, bool preserved)
    : holder_(linked_into(code)), built_at_(written_at(holder_.c_str())) {
  const bool wrapped = value_at<std::uint32_t>(code, 0) == kWrapperMagic;
  if (wrapped && value_at<std::uint32_t>(code, 4) == kLinkedWrapper) {
    units_ = value_at<const void* const*>(code, 16);
  }
  if (wrapped) code = value_at<const void*>(code, 8);
  bytes_ = {static_cast<const char*>(code), image_length(code)};
  if (!wrapped && !preserved) bytes_ = copy_ = bytes_;
}

Image::Image(const char* file) : holder_(file), built_at_(written_at(file)) {
  std::ifstream stream(file, std::ios::binary);
  bytes_ = copy_.assign(std::istreambuf_iterator<char>(stream), {});
}

std::uint64_t Image::id() {
  if (id_ != 0) return id_;
  if (units_ != nullptr) {
    copy_ = bytes_;
    for (const void* const* unit = units_; *unit != nullptr; ++unit) {
      copy_.append(static_cast<const char*>(*unit), image_length(*unit));
    }
    bytes_ = copy_;
  }
  id_ = checksum(bytes_);
  return id_;
}

void Images::add_function_of(CUkernel kernel, CUfunction function) {
  CUlibrary library = nullptr;
  CUmodule module = nullptr;
  READPATH_DRIVER(cuKernelGetLibrary, &library, kernel);
  READPATH_DRIVER(cuFuncGetModule, &module, function);
  add_module_of(library, module);
}

void Images::remove(const void* owner) {
  images_.erase(owner);
  std::erase_if(libraries_, [owner](const auto& entry) { return entry.second == owner; });
}

LaunchedCode Images::find(CUfunction handle) {
  LaunchedCode code;
  auto* kernel = reinterpret_cast<CUkernel>(handle);
  if (READPATH_DRIVER_FUNCTION(cuKernelGetFunction)(&code.function, kernel) == CUDA_SUCCESS) {
    add_function_of(kernel, code.function);
  } else {
    code.function = handle;
  }
  const char* name = nullptr;
  READPATH_DRIVER(cuFuncGetName, &name, code.function);
  READPATH_DRIVER(cuFuncGetModule, &code.module, code.function);
  code.name = name;
  const auto library = libraries_.find(code.module);
  const auto image = images_.find(library != libraries_.end() ? library->second : code.module);
  if (image != images_.end()) code.image = image->second;
  return code;
}

}  // namespace readpath::capture
