// Reading and writing result files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <readpath/model/result.hpp>

namespace readpath {

/// Strict JSON, one case or repetition a line.
std::string to_json(const Run& run);

/// Throws InputError, naming `source` and the cause.
Run parse_run(std::string_view json, std::string_view source);
Run load_run(const std::filesystem::path& file);

/// Replaces `file` atomically: a failure or a kill leaves the old one whole. Throws InputError.
void save_run(const Run& run, const std::filesystem::path& file);

/// Throws InputError if save_run could not write `file`. Creates missing folders.
void require_writable(const std::filesystem::path& file);

}  // namespace readpath
