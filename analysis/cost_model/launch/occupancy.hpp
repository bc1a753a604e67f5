// How many of a launch's blocks fit an SM, and how they fill its shared memory.
#pragma once

#include <readpath/analysis/advice.hpp>
#include <readpath/staging.hpp>

namespace readpath {

/// The blocks that one SM holds at once, as far as threads and this shared memory decide it.
std::int64_t resident_blocks(int block, std::size_t shared_bytes, const Gpu& gpu);

/// The table's shared memory, and the kernel's own.
std::size_t shared_bytes_of(Path path, const Question& question);

/// The way in which a block of this launch fills `shared` on this GPU.
Staging staging_of(const Question& question, const Gpu& gpu);

/// In these, `question` has its threads filled in.
std::int64_t blocks_of_busiest_sm(const Question& question, const Gpu& gpu);
Occupancy occupancy_of(Path path, const Question& question, const Gpu& gpu);

/// The warps that are resident without the table's shared memory, for each that is with it.
double occupancy_cut(Path path, const Question& question, const Gpu& gpu);

}  // namespace readpath
