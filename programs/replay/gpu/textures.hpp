#pragma once

#include "programs/capture/format/capture.hpp"

namespace readpath::programs {

/// Makes the memory's texture objects again, with the handles that they had, for the life of the
/// process. Their linear memory must be mapped. Throws std::runtime_error.
void recreate_textures(const std::filesystem::path& folder, const capture::MemoryImage& memory);

}  // namespace readpath::programs
