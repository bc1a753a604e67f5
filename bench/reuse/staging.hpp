// The cases of suite reuse that time staging alone: many blocks, each of which reads next to
// nothing.
#pragma once

#include <cstdint>
#include <vector>

#include <readpath/harness/suite.hpp>

namespace readpath {

/// Each way of filling shared memory with a table of `bytes`, and the limit as their control.
Group staging_group(std::int64_t bytes);

/// The GPU stages `on_device`, and the reference reads `table`: only a test makes them differ.
TrialFactory open_staging(const std::vector<std::uint32_t>& table,
                          const std::vector<std::uint32_t>& on_device, const Gpu& gpu);

}  // namespace readpath
