// The steps of a move. Each writes its part of the edits, and none looks at another's.
#pragma once

#include "programs/ptx/rewrites/common/layout.hpp"
#include "programs/ptx/rewrites/common/snippet.hpp"
#include "programs/ptx/syntax/instruction.hpp"

namespace readpath::ptx {

struct Rewriting {
  const Module& module;
  const Kernel& kernel;
  Edits edits;
  Rewritten result;

  InstructionText instruction_at(Site site) const;
};

/// Drops the other kernels, the functions that this one cannot reach, and the variables that name
/// those, unless it uses them.
void keep_only_kernel(Rewriting& rewriting);

/// Declares each table in its new space, and lists what the host must fill.
void declare_homes(Rewriting& rewriting, const Layout& layout);

/// Has each load read through the new path. Returns how many it changed.
std::size_t replace_loads(Rewriting& rewriting, const Layout& layout);

/// Turns the tables' addresses into handles. Comes after the loads of all moves: a load from an
/// argument may be where a pointer is born.
void replace_addresses(Rewriting& rewriting, const Layout& layout);

/// Puts the value of a pointer table in `result`, as a global address.
void load_pointer(Snippet& out, const Rewriting& rewriting, const Table& table,
                  std::string_view result);

/// Stores the `unit` bytes in %rp8 to %rp11 as those at offset %rp2 of the part, in the copy that
/// starts at %rp5. It may change %rp5 to %rp7.
using StoreUnit = void (&)(Snippet& out, const Layout& layout, const Part& part, int unit);

/// Copies the tables to shared memory at the kernel's entry, before any thread can return.
void stage(Rewriting& rewriting, const Layout& layout, StoreUnit store_unit);

}  // namespace readpath::ptx
