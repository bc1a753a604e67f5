// Moves a kernel's tables to other paths.
//
//   if (!why_not(module, kernel, {{table, Path::shared}}))
//     load(rewrite(module, kernel, {{table, Path::shared}}).ptx);
//
// The result holds this kernel alone, with its functions and the module's variables. A symbol keeps
// its name and its initializer in its new space, so the host fills it as before.
#pragma once

#include <readpath/path.hpp>

#include "programs/ptx/rewrites/edit.hpp"
#include "programs/ptx/tables/tables.hpp"

namespace readpath::ptx {

inline constexpr std::array kMovePaths = {
    Path::constant, Path::constant_indexed,  Path::ldg,     Path::global,   Path::texture,
    Path::shared,   Path::shared_replicated, Path::shuffle, Path::registers};

/// Takes along the tables of the same group.
struct Move {
  std::size_t table;  // of the kernel
  Path path;
  bool bulk = false;  // to `shared`: a large table is filled by one cp.async.bulk

  bool operator==(const Move&) const = default;
};

/// What a launch reads through a pointer argument. Giving it says that the launch writes none of
/// these bytes, by any pointer.
struct Extent {
  std::uint64_t pointer = 0;  // the argument's value
  std::int64_t first = 0;     // from there to the first byte that is read
  std::int64_t bytes = 0;
  /// Unless 0, `bytes` differs between launches, and a copy in shared memory has so much room. The
  /// source then chooses between the copy and the table at run time, so its loads are generic.
  std::int64_t room = 0;
};

/// What only a run can tell. Whoever gives these also does the result's fills.
struct RunFacts {
  std::map<std::size_t, Extent> extents;              // by table
  std::set<std::size_t> in_bounds;                    // tables whose reads need no clamp
  std::int64_t dynamic_shared_bytes = 0;              // of the launch
  std::int64_t shared_limit = Limits{}.shared_bytes;  // for a block, after opting in
};

/// A copy to make before the launch, from a symbol, an argument or what a pointer points to.
struct Fill {
  std::size_t table;
  std::int64_t first, bytes;
  std::string symbol;  // that takes the bytes; or that of a Texture, whose buffer takes them
  std::int64_t at = 0;
};

/// A texture object over a buffer of unsigned texels. Its handle goes in `symbol`.
struct Texture {
  std::string symbol;
  std::int64_t bytes;
  int texel_bytes;  // 8 and 16 are two and four 32-bit channels
};

struct Rewritten {
  std::string ptx;
  std::size_t loads_changed = 0;
  std::int64_t shared_bytes = 0;          // that the moves add to a block
  std::int64_t dynamic_shared_bytes = 0;  // to launch with, if run-time facts were given
  std::vector<Fill> fills;
  std::vector<Texture> textures;
};

struct Refusal {
  /// `unsuited`: the path is not for such a table, so it is not worth a variant.
  enum Kind { unsafe, unchanged, needs_run, too_large, unsuited };
  Kind kind;
  std::string reason;
};

/// Nothing if the moves can be made together.
std::optional<Refusal> why_not(const Module& module, const Kernel& kernel,
                               const std::vector<Move>& moves, const RunFacts* facts = nullptr);

/// Throws InputError with why_not's reason, or if a move changed no load.
Rewritten rewrite(const Module& module, const Kernel& kernel, const std::vector<Move>& moves,
                  const RunFacts* facts = nullptr);

/// Whether a copy does not fit static shared memory, so that every launch must ask for more.
/// False if the moves are refused.
bool needs_dynamic_shared(const Module& module, const Kernel& kernel,
                          const std::vector<Move>& moves, const RunFacts* facts = nullptr);

/// Whether Move::bulk would change how this launch fills a copy of the table, and an edit could
/// too.
bool suits_bulk_copy(const Module& module, const Kernel& kernel, std::size_t table,
                     const RunFacts& facts);

/// Less the moves of what holds the pointer to another of these tables, which must stay.
std::vector<Move> without_holders(const Kernel& kernel, const std::vector<Move>& moves);

/// What the move is in the source. Nothing if no edit compiles to it.
std::optional<Edit> edit_of(const Table& table, Path path);

}  // namespace readpath::ptx
