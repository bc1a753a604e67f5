#include "pointers.hpp"

#include <fstream>

namespace readpath::programs {

std::uint64_t pointer_in(const std::filesystem::path& folder, const capture::Launch& launch,
                         const capture::MemoryImage& memory, const ptx::Table& table) {
  if (!table.holder) return launch.pointer_at(table.argument, table.offset);
  const bool in_symbol = table.holder->space != ptx::Space::pointer;
  const std::uint64_t address =
      table.holder->offset + (in_symbol ? 0 : launch.pointer_at(table.argument, table.offset));
  std::uint64_t start = 0;  // of the block in the file
  for (const capture::Block& block : memory.blocks) {
    std::uint64_t pointer = 0;
    const std::uint64_t at = in_symbol ? address : address - block.address;
    const bool may_hold_it = in_symbol ? block.symbol == table.holder->name
                                       : block.kind == capture::BlockKind::allocation;
    if (may_hold_it && at < block.bytes && at + sizeof pointer <= block.bytes) {
      std::ifstream file(capture::memory_file(folder, memory.id), std::ios::binary);
      file.seekg(static_cast<std::streamoff>(start + at));
      return file.read(reinterpret_cast<char*>(&pointer), sizeof pointer) ? pointer : 0;
    }
    start += block.bytes;
  }
  return 0;
}

std::uint64_t bytes_behind(std::uint64_t address, const capture::MemoryImage& memory) {
  for (const capture::Block& block : memory.blocks) {
    if (address - block.address < block.bytes) return block.address + block.bytes - address;
  }
  return 0;
}

}  // namespace readpath::programs
