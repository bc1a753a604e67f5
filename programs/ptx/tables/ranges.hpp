// The least and greatest value of a register. For an address, that is its offset in its object.
#pragma once

#include "programs/ptx/tables/origins.hpp"

namespace readpath::ptx {

/// Knows only registers with one definition, and values that fit 31 bits.
class Ranges {
 public:
  Ranges(const Code& code, const Origins& origins);
  std::optional<Range> of(const Operand& operand) const;

 private:
  std::optional<Range> natural(const Operand& operand) const;
  std::optional<Range> evaluate(const Instruction& instruction) const;
  std::optional<Range> evaluate_pair(const Instruction& instruction) const;

  const Code& code_;
  const Origins& origins_;
  std::vector<std::optional<Range>> ranges_;
};

}  // namespace readpath::ptx
