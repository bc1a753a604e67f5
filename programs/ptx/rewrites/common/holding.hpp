// The steps of the paths that keep a small table in the threads' own registers.
#pragma once

#include "programs/ptx/rewrites/common/loads.hpp"
#include "programs/ptx/rewrites/common/passes.hpp"

namespace readpath::ptx {

struct Held {
  int entries, width;

  int bytes() const { return entries * width; }
};

/// Nothing unless the code shows that it has at most 32 entries, of one width up to a word.
std::optional<Held> held_of(const Table& table);

/// Packs the one table, which each thread reads first. Refuses what could not gain by that.
Held pack_for_holding(Layout& layout, const Planning& planning);

/// Puts the address of the table's first entry in `result`.
void find_first_entry(Snippet& out, const Rewriting& rewriting, const Part& part,
                      std::string_view result);

/// Finds the load's offset from the table's first entry, in %rp0. It may lie past the end.
void find_offset_in_held(LoadWriter& load);

/// The source's copy, and a test that a symbol keeps the size which the added code is made for.
std::string storage_of_held(const Table& table, const Held& held, std::string_view declaration);

}  // namespace readpath::ptx
