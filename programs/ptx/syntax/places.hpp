// Where in the source a statement comes from, by the `.loc` records that -lineinfo adds.
#pragma once

#include "programs/ptx/syntax/module.hpp"

namespace readpath::ptx {

struct SourcePlace {
  std::uint32_t file = 0;              // a key of the module's files
  std::uint32_t line = 0, column = 0;  // from 1; the column is 0 if unknown
  bool operator==(const SourcePlace&) const = default;
};

/// The statement's own place, then each call that was inlined on the way to it, out to the body of
/// its function. The first ones may be in the toolkit's headers, as for __ldg. Empty without
/// -lineinfo, and for code that the compiler made up or moved. Throws InputError.
std::vector<SourcePlace> inlining_of(const Module& module, Site site);

}  // namespace readpath::ptx
