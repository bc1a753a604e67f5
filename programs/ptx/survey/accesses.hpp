// Which bytes of global memory an instruction may reach, and what it does to them.
#pragma once

#include <optional>

#include "programs/ptx/survey/layout.hpp"
#include "programs/ptx/syntax/instruction.hpp"

namespace readpath::ptx {

/// Lines of equal length: one, but for a matrix. The strings are operands of 32 bits.
struct Reach {
  Term address;
  bool reads = false, writes = false;
  std::optional<Touch> sum;  // if it adds floating-point numbers
  int bytes = 0;             // of a line,
  std::string counted_by;    // unless this operand has them
  int lines = 1;
  std::string stride = "0";  // in elements
  int element_bytes = 1;

  std::string line_bytes() const { return counted_by.empty() ? std::to_string(bytes) : counted_by; }
};

/// Nothing for a copy through a tensor map, which names no address.
std::optional<Reach> reach_of(const InstructionText& instruction);

}  // namespace readpath::ptx
