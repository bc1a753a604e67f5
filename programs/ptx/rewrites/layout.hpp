// Where a move puts each byte. A moved table's address becomes a small number, its handle, so that
// every address derived from it is an offset, which each load then adds to its new path's base.
#pragma once

#include <variant>

#include "programs/ptx/rewrites/moves.hpp"

namespace readpath::ptx {

/// One table of a move.
struct Part {
  std::size_t index;
  const Table* table;
  std::int64_t first = 0, bytes = 0;  // which of its bytes are taken
  std::int64_t start = 0;             // where they are in the layout
  bool in_bounds = false;

  /// Where loads, or the staging, find those bytes: a symbol, or else the pointer argument.
  std::string home;
  StateSpace home_space = StateSpace::global;
};

struct Layout {
  Path path;
  std::string name;  // of what the move declares
  std::vector<Part> parts;
  std::int64_t bytes = 0;
  std::int64_t bias = 0;  // the handle of the layout's first byte
  bool in_place = false;  // the tables and their addresses stay, and only the loads change
  int word = 4;           // the bytes of a texel, or of what each lane has its own copy of

  std::int64_t shared_bytes = 0;
  std::string shared;              // the copy in shared memory starts at this symbol,
  std::int64_t shared_offset = 0;  // plus this, which is not 0 after the kernel's dynamic memory
  bool dynamic = false;

  std::int64_t handle_of(const Part& part) const { return bias + part.start - part.first; }
};

std::variant<std::vector<Layout>, Refusal> lay_out(const Module& module, const Kernel& kernel,
                                                   const std::vector<Move>& moves,
                                                   const RunFacts* facts);

}  // namespace readpath::ptx
