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
  std::int64_t room = 0;              // see Extent
  bool in_bounds = false;

  Staging staging = Staging::narrow;
  std::int64_t barrier = 0;  // of a bulk copy: where it is in the layout's shared memory

  /// Where loads, or the staging, find those bytes: a symbol, or else the pointer argument.
  std::string home;
  StateSpace home_space = StateSpace::global;

  void stay_in_argument() {
    home = table->name;
    home_space = StateSpace::param;
  }
};

struct Layout {
  Path path;
  std::string name;   // of what the move declares
  bool bulk = false;  // see Move
  std::vector<Part> parts;
  std::int64_t bytes = 0;
  std::int64_t bias = 0;          // the handle of the layout's first byte
  bool in_place = false;          // the tables and their addresses stay, and only the loads change
  bool aligns_home = false;       // to a word, even where it stays in constant memory
  int narrowest = 0, widest = 0;  // of its loads
  int word = 4;                   // the bytes of a texel, or of what each lane has its own copy of
  std::int64_t constant_bytes = 0;  // that `name` takes in constant memory

  std::int64_t shared_bytes = 0;
  std::string shared;              // the copy in shared memory starts at this symbol,
  std::int64_t shared_offset = 0;  // plus this, which is not 0 after the kernel's dynamic memory
  bool dynamic = false;

  std::int64_t used_bytes() const { return parts.back().start + parts.back().bytes; }
  std::int64_t handle_of(const Part& part) const { return bias + part.start - part.first; }
};

struct Planning {
  const Module& module;
  const Kernel& kernel;
  const RunFacts* facts;
};

constexpr std::int64_t round_up(std::int64_t bytes, std::int64_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

inline bool is_symbol(const Table& table) {
  return table.space == Space::constant || table.space == Space::global;
}
inline bool is_in_global_memory(const Table& table) {
  return table.space == Space::global || table.space == Space::pointer;
}

/// By the code's own target, as an edit asks __CUDA_ARCH__ whatever GPU runs it.
bool has_bulk_copy(const Module& module);

// The steps of a rewrite's `lay_out`. Each may throw a Refusal.

/// Puts the tables one after another, each with a home in global memory.
void pack(Layout& layout, const Planning& planning);

/// Packs them, and leaves in place those that are all in global memory.
void pack_in_global(Layout& layout, const Planning& planning);

/// Packs them, each with a home in constant memory, which must not change under the kernel.
void pack_in_constant(Layout& layout, const Planning& planning);

/// Packs them for each block to copy. An argument or a pointer is read where it is.
void pack_for_staging(Layout& layout, const Planning& planning);

/// An argument that gets another home is copied there by the host.
void require_contents(const Layout& layout, const Planning& planning);

/// For reads that may come before the kernel's griddepcontrol.wait.
void require_no_earlier_writer(const Layout& layout, const Planning& planning);

/// A layout for each group of tables that is moved.
std::variant<std::vector<Layout>, Refusal> lay_out(const Module& module, const Kernel& kernel,
                                                   const std::vector<Move>& moves,
                                                   const RunFacts* facts);

}  // namespace readpath::ptx
