// Code written by hand may use one register for unrelated values.
#pragma once

#include "programs/ptx/flow/code.hpp"

namespace readpath::ptx {

/// The same code, where definitions of these registers that never reach one reader each have a
/// register of their own. Nothing if there are none such, or the search would take too long.
std::optional<Code> split_registers(const Code& code, const std::vector<Id>& registers);

}  // namespace readpath::ptx
