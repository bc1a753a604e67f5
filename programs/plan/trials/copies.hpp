// What every thread of a kernel copies to local memory. No rewrite of the PTX removes that, so
// the variants here are edits of the source, compiled.
#pragma once

#include "programs/plan/candidate.hpp"

namespace readpath::programs {

/// Those that the compiled kernel has room for, with `local_bytes` in each thread.
std::vector<CopyRecord> describe_copies(const Candidate& candidate, std::int64_t local_bytes);

struct Cured {
  Cure cure;
  std::string ptx;  // of the kernel alone
};

/// Each cure that compiles, removes a copy and changes no other kernel. If there is none, the
/// candidate's record says why.
std::vector<Cured> compile_cures(Candidate& candidate, Source& source,
                                 const std::function<bool()>& goes_on);

}  // namespace readpath::programs
