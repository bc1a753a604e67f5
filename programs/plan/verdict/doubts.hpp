// The rules by which a move is right for every launch, and not only for those that were replayed.
#pragma once

#include "programs/plan/candidate.hpp"

namespace readpath::programs {

/// Those that the PTX and the run raise. The source and the other kernels add theirs later.
std::vector<Doubt> doubts_about(const Candidate& candidate, const VariantRecord& variant,
                                const ptx::RunFacts& facts);

}  // namespace readpath::programs
