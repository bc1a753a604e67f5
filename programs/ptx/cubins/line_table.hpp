// A cubin's line tables, as `cuobjdump -elf` prints them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace readpath::ptx {

/// Holds from its address to the next row's.
struct LineRow {
  std::int64_t address = 0;
  std::int64_t file = 0;
  std::int64_t line = 0;
  std::int64_t caller = 0;  // the row of the call that was inlined, from 1; or 0
};

/// Of one function's machine code.
struct LineSequence {
  std::map<std::int64_t, std::string> files;
  std::vector<LineRow> rows;
};

/// By the function's name, which only the section's relocations give.
std::map<std::string_view, LineSequence> read_line_table(std::string_view section,
                                                         std::string_view relocations);

}  // namespace readpath::ptx
