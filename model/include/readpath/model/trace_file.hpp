// A user's indices, in thread order, from a NumPy .npy file or text. docs/traces.md has the forms.
#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <readpath/model/access.hpp>

namespace readpath {

inline constexpr std::int64_t kMaxTraceIndices = std::int64_t{1} << 28;
inline constexpr std::int64_t kMaxIndicesPerThread = 65536;

enum class NumberStyle {
  plain,  // 1234, 0x4d2, 1.234e+03
  hex,    // 4d2
  point,  // 1,234.0
  comma,  // 1.234,0
};

/// Takes the names above. Throws InputError.
NumberStyle parse_number_style(std::string_view text);

/// Messages name these options by the flags in the comments, so a command must offer them all.
struct TraceOptions {
  std::int64_t entries = 0;                  // of the table (--entries, --bytes); 0 if not known
  std::int64_t indices_per_thread = 1;       // --indices-per-thread N
  std::string column;                        // --column NAME, 2, 2-33, 2- or all
  std::optional<std::int64_t> skip_lines;    // --skip-lines N
  NumberStyle numbers = NumberStyle::plain;  // --numbers STYLE
  bool one_based = false;                    // --one-based
  std::optional<std::string> idle = {};      // --idle -1: a whole number, or nan
  std::optional<std::int64_t> row = {};      // --row N, from 1
};

struct TraceFile {
  Trace trace;
  std::int64_t indices = 0;  // with those of idle lanes
  std::int64_t largest_index = 0;
  /// Sentences for the user on how the file was read. The first gives the counts.
  /// They may quote the file, so pass them through printable().
  std::vector<std::string> notes;
};

/// The contents decide the format, not the name. The file `-` is standard input.
/// Both throw InputError.
TraceFile load_trace(const std::filesystem::path& file, const TraceOptions& options);
TraceFile read_trace(std::istream& stream, std::string_view name, const TraceOptions& options);

}  // namespace readpath
