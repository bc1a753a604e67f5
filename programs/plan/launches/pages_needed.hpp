// Which of the much memory that a launch could reach it needs. The program waits meanwhile.
#pragma once

#include "code_shelf.hpp"
#include "programs/replay/replayer.hpp"

namespace readpath::programs {

/// Answers Topic::reach by a run in another process, where a fault costs the program nothing.
/// Nothing if that run fails.
std::optional<std::vector<capture::Range>> pages_needed(const capture::Kernel& kernel,
                                                        const capture::Message& reach,
                                                        CodeShelf& shelf, const Bench& bench);

}  // namespace readpath::programs
