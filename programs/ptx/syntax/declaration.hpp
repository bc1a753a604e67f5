// Variables, registers and parameters: `.const .align 4 .b8 table[1024] = {...}`.
#pragma once

#include <vector>

#include "programs/ptx/syntax/tokens.hpp"

namespace readpath::ptx {

enum class StateSpace : std::uint8_t {
  generic,
  reg,
  constant,
  global,
  local,
  param,
  shared,
  other
};

/// Takes "const", "shared::cta" and so on.
std::optional<StateSpace> state_space_named(std::string_view word);

struct Variable {
  std::string_view name;
  StateSpace space = StateSpace::other;
  std::string_view linkage;     // ".visible", ".weak", ".extern", ".common" or nothing
  std::string_view type;        // ".b8", or ".v4 .f32"
  std::string_view definition;  // from the name to the end of the initializer
  int element_bits = 0;
  std::int64_t align = 1;
  std::int64_t bytes = 0;      // 0 if it is not stated, as for dynamic shared memory
  std::int64_t registers = 0;  // 5 for %r<5>
  bool managed = false;
  bool pointer = false;                    // a parameter marked .ptr
  std::vector<std::string_view> mentions;  // the names in its initializer
};

/// Reads the qualifiers and the first name. Throws Malformed.
Variable read_variable(Tokens& tokens);

/// Reads a whole declaration, with its semicolon.
std::vector<Variable> read_declaration(Tokens& tokens);

}  // namespace readpath::ptx
