// Writing a file so that a kill, a full disk or a power cut never costs the old one.
#pragma once

#include <filesystem>
#include <string_view>

namespace readpath {

/// Replaces `file` in one step, keeping its permissions, and creates missing folders. A symbolic
/// link stays, and its target is replaced. A stream is written as it is. Throws InputError.
void write_atomically(const std::filesystem::path& file, std::string_view contents);

/// Throws InputError if write_atomically could not write `file`. Creates missing folders.
void require_writable(const std::filesystem::path& file);

/// A pipe, a device or a name like /dev/stdout. Writes to it add up, so it takes no checkpoints.
bool is_stream(const std::filesystem::path& file);

/// Whether writing `file` would mix with what the program prints.
bool is_standard_output(const std::filesystem::path& file);

}  // namespace readpath
