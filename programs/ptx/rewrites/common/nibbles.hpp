// Finds where a table of 16 bytes is read with the 4-bit codes that are packed in a word.
#pragma once

#include "programs/ptx/rewrites/common/passes.hpp"

namespace readpath::ptx {

/// The code `word >> shift & 15`.
struct Nibble {
  std::string_view word;  // a register
  int shift = 0;          // a multiple of 4
};

/// Each register holds its codes at the statement that it is listed with.
struct NibbleReads {
  std::map<Site, Nibble> loads;
  /// A prmt that leaves four entries, whose codes are in one half of a word. The lowest is first.
  std::map<Site, std::array<Nibble, 4>> packings;
};

NibbleReads find_nibble_reads(const Rewriting& rewriting, const Table& table);

}  // namespace readpath::ptx
