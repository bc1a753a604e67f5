// The parts of one instruction: `@!%p ld.const.v2.f32 {%f1, %f2}, [%rd1+8];`.
#pragma once

#include "programs/ptx/syntax/declaration.hpp"

namespace readpath::ptx {

/// "ld.const.v2.f32".
struct Opcode {
  std::string_view text;

  std::string_view name() const;
  bool has(std::string_view modifier) const;
  StateSpace space() const;
  /// The last type that it names, as "f32"; with `first`, the first one, which is what cvt makes.
  std::string_view type(bool first = false) const;
  int vector_length() const;
  int access_bytes() const { return vector_length() * bits_of_type(type()) / 8; }
};

/// A name, a number, or a name plus a number. Lists in brackets of any kind are flattened.
struct Term {
  std::string_view name;
  std::int64_t number = 0;
  int operand = 0;       // which operand it is part of
  bool address = false;  // in square brackets
  bool plain = true;     // false for %v.x, 1.5 or 2*8: `name` and `number` do not tell it all
};

struct InstructionText {
  std::string_view guard;      // "@!%p"
  std::string_view predicate;  // "%p"
  Opcode opcode;
  std::vector<Term> terms;
};

/// Fills `parts`, whose memory is used again. Throws Malformed.
void read_instruction(std::string_view text, InstructionText& parts);

}  // namespace readpath::ptx
