// The names of the read-only paths, and how much each can hold. Needs no CUDA.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace readpath {

enum class Path { constant, param, ldg, texture, shared, global, shared_replicated, shuffle };

inline constexpr std::array<std::string_view, 8> kPathNames = {
    "constant", "param", "ldg", "texture", "shared", "global", "shared_replicated", "shuffle"};

inline constexpr auto kAllPaths = [] {
  std::array<Path, kPathNames.size()> paths{};
  for (std::size_t i = 0; i < paths.size(); ++i) paths[i] = static_cast<Path>(i);
  return paths;
}();

inline std::string name_of(Path path) {
  return std::string(kPathNames[static_cast<std::size_t>(path)]);
}

constexpr bool uses_constant_cache(Path path) {
  return path == Path::constant || path == Path::param;
}

/// Whether every block copies the table on chip before its first read.
constexpr bool is_staged(Path path) {
  return path == Path::shared || path == Path::shared_replicated || path == Path::shuffle;
}

inline constexpr int kWarpSize = 32;
inline constexpr std::size_t kConstantBytes = 65536;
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
  if (path == Path::shared) return (element_bytes * entries + 15) / 16 * 16;
  if (path != Path::shared_replicated) return 0;
  const std::size_t words = element_bytes / word_bytes(element_bytes) * entries;
  return words * replicated_slot_bytes(element_bytes) * kWarpSize;
}

/// Capacities that depend on the device, or on the size that a path type was given.
struct Limits {
  std::size_t shared_bytes = 48 * 1024;  // per block
  std::size_t texels = std::size_t{1} << 27;
  std::size_t constant_bytes = kConstantBytes;
  std::size_t param_bytes = kParamSizes.back();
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
  switch (path) {
    case Path::constant:
      return over(bytes, limits.constant_bytes, "bytes");
    case Path::param:
      return over(bytes, limits.param_bytes, "bytes");
    case Path::texture:
      return over(bytes / word_bytes(element_bytes), limits.texels, "texels");
    case Path::shared:
    case Path::shared_replicated:
      return over(shared_bytes_for(path, element_bytes, entries), limits.shared_bytes,
                  "bytes of shared memory");
    case Path::shuffle:
      return over(entries, kWarpSize, "entries");
    default:
      return std::nullopt;
  }
}

}  // namespace readpath
