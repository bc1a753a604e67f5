// Reading and writing result files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <readpath/model/output_file.hpp>
#include <readpath/model/result.hpp>

namespace readpath {

inline constexpr std::size_t kMaxResultBytes = std::size_t{64} << 20;
inline constexpr int kMaxResultDepth = 64;
inline constexpr std::size_t kMaxCaseNameBytes = 1024;

/// Strict JSON, one case or repetition a line. Fractions keep 7 significant digits, and a figure
/// that is not finite is written as unknown.
std::string to_json(const Run& run);

/// Google Benchmark's rows are two thirds of a file, and of the time to read it.
enum class Rows { read, skip };

/// Throws InputError, naming `source` and the cause.
Run parse_run(std::string_view json, std::string_view source, Rows rows = Rows::read);
Run load_run(const std::filesystem::path& file, Rows rows = Rows::read);

/// Writes as write_atomically does.
void save_run(const Run& run, const std::filesystem::path& file);

}  // namespace readpath
