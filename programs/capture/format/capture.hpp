// What `try` records of a program: an index, and the code and memory that it names.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace readpath::capture {

inline constexpr int kFormatVersion = 1;
inline constexpr std::size_t kMostBlocks = 4096;    // of one launch
inline constexpr std::size_t kMostTextures = 1024;  // alive at one launch

using Bytes = std::vector<std::uint8_t>;

enum class BlockKind { allocation, symbol, array };

/// Device memory as it was just before the launch.
struct Block {
  BlockKind kind = BlockKind::allocation;
  std::string symbol;         // as the PTX names it
  std::uint64_t address = 0;  // in the program; for an array, its handle
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
  std::uint64_t checksum_after = 0;  // once the program's launch had ended; 0 if not seen
  bool managed = false;
};

/// A texture object, with the driver's descriptors byte for byte.
struct Texture {
  std::uint64_t handle = 0;
  Bytes resource;
  Bytes sampling;
  Bytes view;   // empty if it has none
  Bytes array;  // empty over linear memory
};

struct Snapshot {
  std::uint64_t id = 0;      // names its memory file; 0 if there is no snapshot
  std::uint64_t launch = 0;  // of this kernel in its process, from 1
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::array<std::uint32_t, 3> cluster{};  // zeros unless the launch gave one
  std::uint32_t shared_bytes = 0;          // dynamic
  bool cooperative = false;
  int carveout = -1;
  std::vector<Bytes> arguments;
  std::vector<Block> blocks;  // in the order of the memory file
  std::vector<Texture> textures;

  std::uint64_t threads_per_block() const { return std::uint64_t{block[0]} * block[1] * block[2]; }
  std::uint64_t threads() const { return threads_per_block() * grid[0] * grid[1] * grid[2]; }
  std::uint64_t bytes() const {
    std::uint64_t sum = 0;
    for (const Block& each : blocks) sum += each.bytes;
    return sum;
  }
};

struct Kernel {
  std::string name;
  std::uint64_t image = 0;  // the checksum of the code that the program loaded; 0 if not known
  std::uint64_t ptx = 0;    // the checksum of its PTX
  std::uint64_t launches = 0;
  double time_ns = 0;  // of all its launches; 0 if not known
  std::string reason;  // why there is no snapshot
  Snapshot snapshot;
  std::vector<std::string> refilled;  // symbols that differed between two of its launches
};

struct Capture {
  std::string command;
  int program_exit = 0;  // 128 + N after signal N
  double time_ns = 0;    // of all kernels
  std::vector<Kernel> kernels;
};

std::filesystem::path index_file(const std::filesystem::path& folder);
std::filesystem::path image_file(const std::filesystem::path& folder, std::uint64_t checksum);
std::filesystem::path ptx_file(const std::filesystem::path& folder, std::uint64_t checksum);
std::filesystem::path memory_file(const std::filesystem::path& folder, std::uint64_t id);

}  // namespace readpath::capture
