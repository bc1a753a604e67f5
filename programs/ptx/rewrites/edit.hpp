// What a rewrite is in the source. programs/patch finds the places, and fills in each $name.
#pragma once

#include <string>

#include "programs/ptx/syntax/declaration.hpp"

namespace readpath::ptx {

struct Edit {
  /// Where a symbol or a local table must be declared; `generic` leaves it as it is.
  StateSpace home = StateSpace::generic;
  std::string file_scope;     // goes before the kernel
  std::string kernel_entry;   // first in its body
  std::string before_launch;  // on the host, before each launch
  std::string table;          // what the kernel reads in place of $table,
  std::string entry;          // or in place of each $table[$index]
};

}  // namespace readpath::ptx
