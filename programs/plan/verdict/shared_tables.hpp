// A symbol that gets a new declaration moves for every kernel that reads it.
#pragma once

#include "programs/plan/candidate.hpp"

namespace readpath::programs {

/// The path that the symbol's other reads then take; nothing if the move leaves it where it is.
std::optional<Path> new_home(const TableRecord& table, Path path);

/// One kernel's table.
struct Reader {
  Candidate* candidate;
  std::size_t table;
};

/// A symbol that some kernels' moves declare anew, and what that does to the program.
struct Redeclaration {
  struct Follower {
    Reader reader;
    const VariantRecord* variant;  // with only this symbol on its new home
  };

  std::vector<Reader> movers;
  std::vector<Follower> followers;
  double gain_ns = 0;  // of the movers
  double loss_ns = 0;  // of the others, at worst; infinite if it would break one, or undo its move
};

/// By the verdicts as they stand. Symbols of one name in several modules count as one, since they
/// may come from one header.
std::vector<Redeclaration> redeclarations_of(std::vector<Candidate>& candidates);

}  // namespace readpath::programs
