// The read-only paths, and how much each can hold. Needs no CUDA.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#ifdef __CUDACC__
#define READPATH_ANYWHERE __host__ __device__ inline
#else
#define READPATH_ANYWHERE inline
#endif

namespace readpath {

enum class Path {
  constant,
  param,
  ldg,
  texture,
  shared,
  global,
  shared_replicated,
  shuffle,
  constant_indexed,
  registers
};

/// Where a kernel finds the table. Capacity, staging, passes, counters and costs follow from it.
enum class Home { symbol, argument, global, texture, shared, shared_per_lane, lanes, registers };

struct PathFacts {
  Path path;
  std::string_view name;
  std::string_view type;  // in this library
  Home home;
  int effort;  // what it asks of a kernel; of paths that are level, the lowest is advised
};

inline constexpr PathFacts kPathFacts[] = {
    {Path::constant, "constant", "Constant", Home::symbol, 2},
    {Path::param, "param", "Param", Home::argument, 3},
    {Path::ldg, "ldg", "Ldg", Home::global, 0},
    {Path::texture, "texture", "Texture", Home::texture, 5},
    {Path::shared, "shared", "Shared", Home::shared, 7},
    {Path::global, "global", "Global", Home::global, 1},
    {Path::shared_replicated, "shared_replicated", "SharedReplicated", Home::shared_per_lane, 9},
    {Path::shuffle, "shuffle", "Shuffle", Home::lanes, 6},
    {Path::constant_indexed, "constant_indexed", "ConstantIndexed", Home::symbol, 4},
    {Path::registers, "registers", "Registers", Home::registers, 8}};

constexpr const PathFacts& facts_of(Path path) {
  return kPathFacts[static_cast<std::size_t>(path)];
}
constexpr Home home_of(Path path) { return facts_of(path).home; }

inline constexpr auto kAllPaths = [] {
  std::array<Path, std::size(kPathFacts)> paths{};
  for (std::size_t i = 0; i < paths.size(); ++i) paths[i] = kPathFacts[i].path;
  return paths;
}();

inline constexpr auto kPathNames = [] {
  std::array<std::string_view, kAllPaths.size()> names{};
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = kPathFacts[i].name;
  return names;
}();

/// Whether a table has one row for each path, in their order.
template <class Row, std::size_t Count>
constexpr bool covers_all_paths(const Row (&rows)[Count]) {
  for (std::size_t i = 0; i < Count; ++i) {
    if (rows[i].path != static_cast<Path>(i)) return false;
  }
  return Count == kAllPaths.size();
}
static_assert(covers_all_paths(kPathFacts));

inline std::string name_of(Path path) { return std::string(facts_of(path).name); }

constexpr bool uses_constant_cache(Path path) {
  return home_of(path) == Home::symbol || home_of(path) == Home::argument;
}

/// Whether an index that is provably the same in all lanes makes an operand or a uniform load.
constexpr bool has_uniform_loads(Path path) {
  return path == Path::constant || path == Path::param;
}

constexpr bool uses_l1(Path path) {
  return home_of(path) == Home::global || home_of(path) == Home::texture;
}

constexpr bool is_in_registers(Path path) {
  return home_of(path) == Home::lanes || home_of(path) == Home::registers;
}

/// Whether every block copies the table on chip before its first read.
constexpr bool is_staged(Path path) {
  const Home home = home_of(path);
  return home == Home::shared || home == Home::shared_per_lane || home == Home::lanes;
}

inline constexpr int kWarpSize = 32;
inline constexpr std::size_t kConstantBytes = 65536;
inline constexpr std::size_t kRegisterBytes = 32;
inline constexpr std::size_t kMaxEntries = 0x7fffffff;  // indices are signed ints

/// A launch costs by the size of its arguments, so `param` comes in several sizes.
inline constexpr std::array<std::size_t, 5> kParamSizes = {256, 1024, 4000, 16384, 32000};

/// The smallest of kParamSizes that holds `bytes`, else the largest.
constexpr std::size_t param_size_for(std::size_t bytes) {
  for (const std::size_t size : kParamSizes) {
    if (bytes <= size) return size;
  }
  return kParamSizes.back();
}

/// A read of `registers` costs by its capacity, so that comes in two sizes.
constexpr std::size_t register_size_for(std::size_t bytes) {
  return bytes <= kRegisterBytes / 2 ? kRegisterBytes / 2 : kRegisterBytes;
}

/// The widest load, up to 16 bytes, that an element divides into.
constexpr std::size_t word_bytes(std::size_t element_bytes) {
  std::size_t word = 16;
  while (element_bytes % word != 0) word /= 2;
  return word;
}

/// `shared_replicated` gives each lane's copy of a word at least one whole 4-byte bank.
constexpr std::size_t replicated_slot_bytes(std::size_t element_bytes) {
  return word_bytes(element_bytes) < 4 ? 4 : word_bytes(element_bytes);
}

/// Dynamic shared memory that one block needs for a table.
constexpr std::size_t shared_bytes_for(Path path, std::size_t element_bytes, std::size_t entries) {
  if (home_of(path) == Home::shared) return (element_bytes * entries + 15) / 16 * 16;
  if (home_of(path) != Home::shared_per_lane) return 0;
  const std::size_t words = element_bytes / word_bytes(element_bytes) * entries;
  return words * replicated_slot_bytes(element_bytes) * kWarpSize;
}

/// Capacities that depend on the device, or on the size that a path type was given.
struct Limits {
  std::size_t shared_bytes = 48 * 1024;  // per block
  std::size_t texels = std::size_t{1} << 27;
  std::size_t constant_bytes = kConstantBytes;
  std::size_t param_bytes = kParamSizes.back();
  std::size_t register_bytes = kRegisterBytes;
};

/// The limit that keeps a table out of `path`, or nothing if it fits.
inline std::optional<std::string> why_unsupported(Path path, std::size_t element_bytes,
                                                  std::size_t entries, const Limits& limits) {
  const auto over = [path](std::size_t needed, std::size_t limit,
                           const char* unit) -> std::optional<std::string> {
    if (needed <= limit) return std::nullopt;
    return name_of(path) + " holds at most " + std::to_string(limit) + " " + unit +
           "; this table needs " + std::to_string(needed);
  };
  if (entries > kMaxEntries) return over(entries, kMaxEntries, "entries");
  const std::size_t bytes = element_bytes * entries;
  switch (home_of(path)) {
    case Home::symbol:
      return over(bytes, limits.constant_bytes, "bytes");
    case Home::argument:
      return over(bytes, limits.param_bytes, "bytes");
    case Home::texture:
      return over(bytes / word_bytes(element_bytes), limits.texels, "texels");
    case Home::shared:
    case Home::shared_per_lane:
      return over(shared_bytes_for(path, element_bytes, entries), limits.shared_bytes,
                  "bytes of shared memory");
    case Home::lanes:
      return over(entries, kWarpSize, "entries");
    case Home::registers:
      return over(bytes, limits.register_bytes, "bytes");
    case Home::global:
      break;
  }
  return std::nullopt;
}

}  // namespace readpath
