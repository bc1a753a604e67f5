#pragma once

#include "programs/capture/format/capture.hpp"

namespace readpath::captured {

/// Makes the snapshot's texture objects again, with the handles that they had, for the life of the
/// process. Their linear memory must be mapped. Throws std::runtime_error.
void recreate_textures(const std::filesystem::path& folder, const capture::Snapshot& snapshot);

}  // namespace readpath::captured
