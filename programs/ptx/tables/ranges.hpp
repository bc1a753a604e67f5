// The least and greatest value of a register. For an address, that is its offset in its object.
#pragma once

#include "programs/ptx/flow/counters.hpp"
#include "programs/ptx/tables/origins.hpp"

namespace readpath::ptx {

/// Knows only registers with one definition and loop counters, and values that fit 31 bits.
class Ranges {
 public:
  Ranges(const Code& code, const Origins& origins);

  /// Where that instruction reads it.
  std::optional<Range> of(const Operand& operand, Id instruction) const;

 private:
  std::optional<Range> carried(Id index, std::size_t source) const;
  std::optional<Range> natural(const Operand& operand, Id index) const;
  std::optional<Range> evaluate(Id index) const;
  std::optional<Range> evaluate_pair(Id index) const;
  Range clamped(Id index, int depth = 0) const;

  const Code& code_;
  const Origins& origins_;
  const Counters counters_;
  std::vector<std::optional<Range>> ranges_;  // of a counter, its start
};

}  // namespace readpath::ptx
