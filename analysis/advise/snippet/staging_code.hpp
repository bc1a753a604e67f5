// The lines of plain CUDA with which a block fills `staged`, an array of uint4, from `source`.
#pragma once

#include <cstddef>
#include <string>

#include <readpath/staging.hpp>

namespace readpath {

/// Chunks go to staged[first] on. A bulk copy's barrier takes the chunk after them. The code
/// compiles for any GPU.
std::string staging_code(Staging way, std::size_t first, std::size_t chunks);

/// Writes each entry's 32 copies, of `slot_bytes` each, which divides 16.
std::string replicating_code(std::size_t first, std::size_t entries, std::size_t slot_bytes);

}  // namespace readpath
