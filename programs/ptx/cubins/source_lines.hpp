// The PTX in a cubin has blank lines where its `.loc` records were. They are made anew from two
// line tables: one takes an address to a line of that PTX, and the other to the source.
#pragma once

#include "programs/ptx/cubins/line_table.hpp"
#include "programs/ptx/syntax/module.hpp"

namespace readpath::ptx {

/// Of one function's machine code.
struct LinePair {
  const LineSequence* ptx = nullptr;
  const LineSequence* source = nullptr;
};

/// The module's text with those records, though without columns. A statement that left no machine
/// code, nor did its neighbours, gets line 0. The debug sections are dropped.
std::string with_source_lines(const Module& module, const std::vector<LinePair>& functions);

}  // namespace readpath::ptx
