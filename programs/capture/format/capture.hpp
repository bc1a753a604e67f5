// What `try` records of a program: an index, and the code and memory that it names.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

#include "obstacle.hpp"

namespace readpath::capture {

inline constexpr int kFormatVersion = 2;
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

  bool has_changed() const { return checksum_after != 0 && checksum_after != checksum; }
  /// Whether it is an allocation in which that symbol lies.
  bool holds(const Block& variable) const {
    return kind == BlockKind::allocation && variable.address - address < bytes;
  }
};

/// A texture object, with the driver's descriptors byte for byte.
struct Texture {
  std::uint64_t handle = 0;
  Bytes resource;
  Bytes sampling;
  Bytes view;   // empty if it has none
  Bytes array;  // empty over linear memory
};

/// All that one launch could reach; of much memory, only the pages that it touches.
struct MemoryImage {
  std::uint64_t id = 0;       // names its file
  std::vector<Block> blocks;  // in the order of that file
  std::vector<Texture> textures;

  std::uint64_t bytes() const {
    std::uint64_t sum = 0;
    for (const Block& each : blocks) sum += each.bytes;
    return sum;
  }

  /// Whether the launch also got this symbol's address in a pointer.
  bool points_to(const Block& symbol) const {
    return std::ranges::any_of(blocks, [&](const Block& block) { return block.holds(symbol); });
  }
};

struct Shape {
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint32_t shared_bytes = 0;  // dynamic

  std::uint64_t threads_per_block() const { return std::uint64_t{block[0]} * block[1] * block[2]; }
  std::uint64_t blocks() const { return std::uint64_t{grid[0]} * grid[1] * grid[2]; }
  /// Shapes of one family differ only in their grids, by less than a factor of two.
  auto family() const { return std::tuple(block, shared_bytes, std::bit_width(blocks())); }
  bool operator==(const Shape&) const = default;
};

struct Launch {
  std::uint64_t number = 0;  // of this kernel in its process, from 1
  Shape shape;
  std::array<std::uint32_t, 3> cluster{};  // zeros unless the launch or the function gave one
  bool cooperative = false;
  int carveout = -1;                   // of the function
  int cache_preference = 0;            // the same, as a CUfunc_cache
  std::vector<Bytes> attributes;       // the launch's others, each a CUlaunchAttribute
  std::uint64_t persisting_bytes = 0;  // of L2, which the program has set aside
  std::uint64_t stream = 0;            // its handle
  std::vector<Bytes> arguments;
  std::uint64_t memory = 0;  // the id of its image

  /// The program's launches that this one stands for, and their time; 0 if not known.
  std::uint64_t count = 0;
  double time_ns = 0;

  /// 0 if the argument is too short.
  std::uint64_t pointer_at(std::size_t argument, std::size_t offset) const {
    const Bytes& value = arguments.at(argument);
    std::uint64_t pointer = 0;
    if (offset + sizeof pointer <= value.size())
      std::memcpy(&pointer, &value[offset], sizeof pointer);
    return pointer;
  }
  double mean_ns() const { return time_ns / std::max(static_cast<double>(count), 1.0); }
};

/// From a pointer among a kernel's arguments to the end of its allocation, over all launches.
struct Room {
  std::uint32_t argument = 0;
  std::int64_t offset = 0;  // of the pointer in that argument
  std::uint64_t least_bytes = UINT64_MAX, most_bytes = 0;

  void include(std::uint64_t least, std::uint64_t most) {
    least_bytes = std::min(least_bytes, least);
    most_bytes = std::max(most_bytes, most);
  }
};

/// What held over all of a kernel's launches, captured or not.
struct Habits {
  bool known = false;    // format 1 has none of this
  bool overlap = false;  // two ran at once, or nothing kept them from it
  bool flat_blocks = true;
  std::uint64_t most_threads = 0;       // of a block
  std::uint32_t most_shared_bytes = 0;  // dynamic
  std::vector<Room> rooms;
  std::vector<std::string> addressed;  // symbols whose address the host has asked for
};

struct Kernel {
  std::string name;
  std::uint64_t image = 0;    // the checksum of the code that the program loaded; 0 if not known
  std::uint64_t ptx = 0;      // the checksum of its PTX
  std::int64_t built_at = 0;  // of the file that held it, in seconds since 1970; 0 if not known
  std::uint64_t launch_count = 0;
  double time_ns = 0;            // of all its launches; 0 if not known
  std::vector<Launch> launches;  // that were captured; the one that stands for most time first
  Obstacle obstacle;             // why there is none
  Habits habits;
};

struct Capture {
  std::string program;   // its base name
  int program_exit = 0;  // 128 + N after signal N
  bool stopped = false;  // on request, which is no failure
  double time_ns = 0;    // of all kernels
  std::vector<Kernel> kernels;
  std::vector<MemoryImage> memory;
  std::vector<std::string> faults;  // of the injected library

  /// Throws std::runtime_error if there is none.
  const MemoryImage& memory_of(const Launch& launch) const;
};

std::filesystem::path index_file(const std::filesystem::path& folder);
std::filesystem::path witness_file(const std::filesystem::path& folder);  // format 1 has none
std::filesystem::path image_file(const std::filesystem::path& folder, std::uint64_t checksum);
std::filesystem::path ptx_file(const std::filesystem::path& folder, std::uint64_t checksum);
std::filesystem::path memory_file(const std::filesystem::path& folder, std::uint64_t id);

}  // namespace readpath::capture
