// The rules by which a move is right for every launch, and not only for those that were replayed.
#pragma once

#include "programs/plan/candidate.hpp"

namespace readpath::programs {

/// Whether the table may be slower in global memory than its replay shows. The compiler reads a
/// constant once for a whole loop, and the replay keeps that; but after the edit any store may
/// have changed the table, and it reads it again.
bool may_be_read_again(const ptx::Kernel& kernel, const ptx::Table& table);

/// Those that the PTX and the run raise. The source and the other kernels add theirs later.
std::vector<Doubt> doubts_about(const Candidate& candidate, const VariantRecord& variant,
                                double original_ns, const ptx::RunFacts& facts);

}  // namespace readpath::programs
