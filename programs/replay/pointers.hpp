// Where the pointer tables of a captured launch are.
#pragma once

#include "programs/capture/format/capture.hpp"
#include "programs/ptx/tables/tables.hpp"

namespace readpath::programs {

/// The value of its pointer as the launch began. 0 if that lies in memory that was not captured.
std::uint64_t pointer_in(const std::filesystem::path& folder, const capture::Launch& launch,
                         const capture::MemoryImage& memory, const ptx::Table& table);

/// From an address to the end of what was captured of its allocation; 0 if it is in none.
std::uint64_t bytes_behind(std::uint64_t address, const capture::MemoryImage& memory);

}  // namespace readpath::programs
