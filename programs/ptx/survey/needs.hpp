// What a kernel needs besides its arguments, if it is to run in another process.
#pragma once

#include "programs/ptx/tables/tables.hpp"

namespace readpath::ptx {

struct Needs {
  std::vector<std::string> symbols;      // constant and global, with those that they point to
  std::vector<std::uint64_t> addresses;  // numbers in its code that may be some, as Numba's are
  bool textures = false;
  bool surfaces = false;
};

Needs needs_of(const Module& module, const Kernel& kernel);

/// The kernel as it is written, cut out of its module as a move would cut it.
std::string kernel_alone(const Module& module, const Kernel& kernel);

}  // namespace readpath::ptx
