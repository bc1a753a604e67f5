// Suite launch: the time of a whole launch of a given shape. `advise` measures its totals with it.
#pragma once

#include <cstdint>
#include <vector>

#include <readpath/harness/suite.hpp>

#include "common/table_kernel.hpp"
#include "launch_job.hpp"

namespace readpath {

/// `model` names the launch. A test sets bits of `flip` to change them in the GPU's copy of the
/// table.
TrialFactory open_launch(const Access& access, const CaseId& model, const Gpu& gpu,
                         std::uint8_t flip = 0);

/// Compiled once for each element, in a unit with a constant buffer of its own.
template <std::size_t ElementBytes>
StandIns<LaunchJob> place_launch_table(Path path, const std::vector<std::uint8_t>& table);

}  // namespace readpath
