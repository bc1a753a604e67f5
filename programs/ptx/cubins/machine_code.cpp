// nvdisasm takes a third of a second to start, for each cubin, which is longer than a whole scan.
// So the few opcodes are read here, and a test compares them with nvdisasm's on every architecture.
#include "programs/ptx/cubins/machine_code.hpp"

#include <cstring>
#include <fstream>
#include <optional>
#include <sstream>

#include <elf.h>

#include <readpath/model/errors.hpp>

#include "programs/ptx/binaries/cuobjdump.hpp"
#include "programs/ptx/syntax/module.hpp"
#include "system/private_folder.hpp"

namespace readpath::ptx {
namespace {

constexpr std::size_t kInstructionBytes = 16;

// An instruction's lowest 12 bits. Its fourth byte names the register of the address.
constexpr unsigned kIndexedUldc = 0xabb, kLdcu = 0x7ac, kLdc = 0xb82;
constexpr unsigned kLdl = 0x983, kStl = 0x387, kIndexedStl = 0x987, kLd = 0x980;
constexpr unsigned kNoRegister = 0xff, kStackPointer = 1;
constexpr int kAddsUniformRegister = 91;  // a bit

void count_instruction(std::string_view bytes, MachineLoads& loads) {
  const auto byte = [&](int at) -> unsigned { return static_cast<unsigned char>(bytes[at]); };
  const unsigned opcode = byte(0) | (byte(1) & 0xf) << 8;
  const unsigned base = byte(3);
  const bool adds_uniform = (byte(kAddsUniformRegister / 8) >> kAddsUniformRegister % 8 & 1) != 0;
  loads.uniform_constant += opcode == kIndexedUldc || (opcode == kLdcu && base != kNoRegister);
  loads.lane_constant += opcode == kLdc && base != kNoRegister;
  loads.indexed_local += opcode == kLdl && (base != kStackPointer || adds_uniform);
  loads.local_stores += opcode == kStl || opcode == kIndexedStl;
  loads.generic += opcode == kLd;
}

// Each of these throws std::out_of_range for what lies outside the cubin.
std::string_view part_of(std::string_view cubin, std::uint64_t offset, std::uint64_t size) {
  const std::string_view part = cubin.substr(offset, size);
  if (part.size() != size) throw std::out_of_range("cubin");
  return part;
}

template <class Record>
Record record_in(std::string_view cubin, std::uint64_t offset) {
  Record record;
  std::memcpy(&record, part_of(cubin, offset, sizeof record).data(), sizeof record);
  return record;
}

void count_cubin(std::string_view cubin, std::map<std::string, MachineLoads>& functions) {
  constexpr std::string_view kCode = ".text.";
  const auto header = record_in<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](std::uint64_t index) {
    return record_in<Elf64_Shdr>(cubin, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const Elf64_Shdr names = section(header.e_shstrndx);
  for (unsigned index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr code = section(index);
    std::string_view name = part_of(cubin, names.sh_offset, names.sh_size).substr(code.sh_name);
    name = name.substr(0, name.find('\0'));
    if (!name.starts_with(kCode)) continue;
    MachineLoads& loads = functions[std::string(name.substr(kCode.size()))];
    const std::string_view bytes = part_of(cubin, code.sh_offset, code.sh_size);
    for (std::size_t at = 0; at + kInstructionBytes <= bytes.size(); at += kInstructionBytes) {
      count_instruction(bytes.substr(at), loads);
    }
  }
}

bool has_known_encoding(std::string_view architecture) {
  const int number = sm_number(architecture);
  return number >= kFirstKnownEncoding && number <= kLastKnownEncoding;
}

}  // namespace

MachineLoads& MachineLoads::operator+=(const MachineLoads& other) {
  uniform_constant += other.uniform_constant;
  lane_constant += other.lane_constant;
  indexed_local += other.indexed_local;
  local_stores += other.local_stores;
  generic += other.generic;
  return *this;
}

std::map<std::string, MachineLoads> count_machine_loads(const std::filesystem::path& file,
                                                        const std::string& architecture) {
  std::error_code ignored;
  if (!has_known_encoding(architecture) || !std::filesystem::is_regular_file(file, ignored))
    return {};
  try {
    const PrivateFolder folder;
    if (!extract_cubins(file, architecture, folder.path())) return {};
    std::map<std::string, MachineLoads> functions;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      std::ostringstream cubin;
      cubin << std::ifstream(entry.path(), std::ios::binary).rdbuf();
      count_cubin(cubin.view(), functions);
    }
    return functions;
  } catch (const InputError&) {  // no temporary folder
    return {};
  } catch (const std::out_of_range&) {
    return {};
  }
}

}  // namespace readpath::ptx
