// Picking apart the lines that cuobjdump prints.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

namespace readpath::ptx {

/// Removes the first line from `text`, and returns it without its end.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// The same for a word, and the blanks on both sides of it.
inline std::string_view take_word(std::string_view& line) {
  const auto skip = [&line](std::size_t to) { line.remove_prefix(std::min(to, line.size())); };
  skip(line.find_first_not_of(" \t\r"));
  const std::string_view word = line.substr(0, line.find_first_of(" \t\r"));
  skip(line.find_first_not_of(" \t\r", word.size()));
  return word;
}

/// 0 if there is none.
inline std::int64_t number_after(std::string_view line, std::string_view key, int base = 10) {
  const std::size_t found = line.find(key);
  std::int32_t number = 0;
  if (found == std::string_view::npos) return 0;
  std::from_chars(line.data() + found + key.size(), line.data() + line.size(), number, base);
  return number;
}

}  // namespace readpath::ptx
