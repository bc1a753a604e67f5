// The basic blocks and loops of a kernel and its functions.
#pragma once

#include "programs/ptx/flow/code.hpp"

namespace readpath::ptx {

/// Bounds the walks whose cost could grow faster than the code. Once it is spent, the analysis
/// gives its cautious answer.
class Budget {
 public:
  explicit Budget(const Code& code)
      : left_(100'000 + 40 * static_cast<std::int64_t>(code.instructions.size())) {}
  bool spend(std::size_t steps = 1) { return (left_ -= static_cast<std::int64_t>(steps)) >= 0; }

 private:
  std::int64_t left_;
};

/// A loop is named by its header. Edges to a block that only ends the thread are left out, as
/// lanes that take one never meet the others again.
struct Blocks {
  std::vector<Id> of_instruction;  // kNone for a pass between functions
  Lists successors, predecessors;
  std::vector<Id> order;   // each block's place in reverse post-order; kNone if never reached
  std::vector<Id> loop;    // the innermost that holds each block, or kNone
  std::vector<Id> parent;  // of a loop
  Lists members;           // of a loop, with those of the loops in it
  bool understood = true;  // false if a loop has two entries, or the budget ran out

  bool holds(Id outer, Id block) const;
};

Blocks find_blocks(const Code& code, Budget& budget);

}  // namespace readpath::ptx
