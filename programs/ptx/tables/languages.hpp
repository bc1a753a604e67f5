// What a kernel was written in, as its PTX shows, and the moves that can be written in that.
#pragma once

#include "programs/ptx/rewrites/moves.hpp"

namespace readpath::ptx {

/// Whatever is not recognised counts as CUDA.
Language language_of(const Module& module, const Function& kernel);

bool can_express(Language language, const Table& table, Path path);

/// Numba makes a symbol for each mention of an array, and an edit moves them all.
void group_captured_arrays(Kernel& kernel);

}  // namespace readpath::ptx
