// A capture's folder, as `try` writes and reads it.
#pragma once

#include <functional>
#include <string_view>

#include "capture.hpp"

namespace readpath::capture {

/// Everything here throws std::runtime_error with the cause.
void write_file(const std::filesystem::path& file, std::string_view contents);
std::string read_file(const std::filesystem::path& file);

/// The text of the index.
std::string encode(const Capture& capture);
Capture decode_capture(std::string_view text);

/// Writes the index, and removes the code and memory that it does not name.
void seal(const std::filesystem::path& folder, const Capture& capture);

/// Reads the index, and checks every file that it names.
Capture open_capture(const std::filesystem::path& folder);

using ChunkReader = std::function<void(const Block&, std::uint64_t offset, std::string_view chunk)>;

/// Hands over the memory a chunk at a time, and checks it.
void read_memory(const std::filesystem::path& folder, const MemoryImage& memory,
                 const ChunkReader& use);

}  // namespace readpath::capture
