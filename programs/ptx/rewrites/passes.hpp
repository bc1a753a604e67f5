// The steps of a move. Each writes its part of the edits, and none looks at another's.
#pragma once

#include "programs/ptx/rewrites/layout.hpp"
#include "programs/ptx/syntax/instruction.hpp"

namespace readpath::ptx {

struct Rewriting {
  const Module& module;
  const Kernel& kernel;
  Edits edits;
  Rewritten result;

  InstructionText instruction_at(Site site) const;
};

/// Drops the other kernels, and the functions and tables of functions that this one cannot reach.
void keep_only_kernel(Rewriting& rewriting);

/// Declares each table in its new space, and lists what the host must fill.
void declare_homes(Rewriting& rewriting, const Layout& layout);

/// Has each load read through the new path. Returns how many it changed.
std::size_t replace_loads(Rewriting& rewriting, const Layout& layout);

/// Turns the tables' addresses into handles. Comes after the loads of all moves: a load from an
/// argument may be where a pointer is born.
void replace_addresses(Rewriting& rewriting, const Layout& layout);

/// Copies the tables to shared memory at the kernel's entry, before any thread can return.
void stage(Rewriting& rewriting, const Layout& layout);

}  // namespace readpath::ptx
