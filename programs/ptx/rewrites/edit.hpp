// What a rewrite is in the source. programs/patch finds the places, and fills in each $name.
// A tab stands for a level of the file's own indentation.
#pragma once

#include <string>

#include "programs/ptx/tables/tables.hpp"

namespace readpath::ptx {

/// How a block fills its copy: by words or entries, 16 bytes at a time, or by one cp.async.bulk.
enum class Staging : std::uint8_t { narrow, wide, bulk };

/// For so many bytes of the table. An argument cannot be given another alignment, and its lanes are
/// served one by one at any width.
inline Staging staging_of(const Table& table, std::int64_t bytes, bool bulk) {
  constexpr std::int64_t kLeastWide = 1024;  // a usual block copies less in one turn of any loop
  constexpr std::int64_t kLeastBulk = 8192;  // setting it up outweighs a short loop
  if (table.space == Space::argument || bytes < kLeastWide) return Staging::narrow;
  // A bulk copy reads only global memory, and a pointer in memory may point to any.
  return bulk && bytes >= kLeastBulk && !table.holder ? Staging::bulk : Staging::wide;
}

/// $home is the table, once it is where `home` says, and $type is the type of an entry.
struct Edit {
  /// Where the table must be; `generic` leaves it as it is.
  StateSpace home = StateSpace::generic;

  /// Goes before the kernel. $extent is such as "[256]", and is empty for a struct.
  std::string file_scope;
  /// On the host, before each launch. $source and $stream are the launch's own.
  std::string before_launch;

  /// First in the kernel: declares $copy.
  std::string storage;
  /// Then copies $count units, $from the home $to the copy. A barrier follows.
  std::string fill;
  /// Each copies $pieces of 16 bytes, from the aligned address $origin to $target, and leaves the
  /// rest to `fill`. $piece is the type of one.
  std::string wide_fill, bulk_fill;

  /// What the kernel reads in place of the table, if not $home. $first points to its first entry.
  std::string table;
  /// What it is indexed by, in place of $index. $spread is 32, or 1 for those that read the table
  /// as it was. The second is for entries of which a word holds several: $per.
  std::string index, narrow_index;
  /// Or what stands for each $read of an entry.
  std::string entry;

  /// Declares the $function that `entry` calls, if each thread has a copy of its own. No barrier
  /// then follows the fill, and `table` is what $held stands for. $codes >> $shift is the index.
  std::string function;

  /// Empty if `fill` does it all.
  std::string fill_of_pieces(Staging staging) const {
    return staging == Staging::narrow ? "" : staging == Staging::wide ? wide_fill : bulk_fill;
  }
};

/// Gives a symbol or a local table another declaration, and a pointer or an argument a copy.
inline Edit edit_of_home(const Table& table, StateSpace home) {
  Edit edit{.home = home};
  if (table.space != Space::pointer && table.space != Space::argument) return edit;
  edit.file_scope = home == StateSpace::constant ? "static __constant__" : "static __device__";
  edit.file_scope += " __align__(16) $type $home$extent;";
  edit.before_launch = "cudaMemcpyToSymbolAsync($home, ";
  edit.before_launch += table.space == Space::pointer ? "$source" : "&$source";
  edit.before_launch += ", sizeof($home), 0, cudaMemcpyDefault, $stream);";
  return edit;
}

/// For a table that is staged from global memory, or read there.
inline Edit edit_of_global_home(const Table& table) {
  const bool moves = table.space == Space::constant || table.space == Space::local;
  return {.home = moves ? StateSpace::global : StateSpace::generic};
}

}  // namespace readpath::ptx
