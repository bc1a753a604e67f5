#pragma once

#include <string>
#include <vector>

#include <readpath/harness/suite.hpp>
#include <readpath/model/selection.hpp>

namespace readpath {

/// The groups to run, cut down to the selected cases. Overriding an axis leaves out the suites that
/// lack it, and a case named in full need not be in any default sweep.
/// Throws InputError if nothing is left.
std::vector<Group> plan_run(const std::vector<Suite>& suites, const Sweep& sweep,
                            const Selection& selection);

/// The option that overrides an axis: --stream-bits for stream_bits.
std::string flag_for(std::string axis);

/// Drops the cases that `keep` refuses, and the groups that this empties.
void keep_cases(std::vector<Group>& groups, const std::function<bool(const CaseId&)>& keep);

}  // namespace readpath
