// A change whose place is hidden, as steps for a person. This needs no parser.
#pragma once

#include "programs/patch/facts.hpp"

namespace readpath::programs {

/// `described` if the steps are right for every kernel, else `withheld`. `name` is the table's in
/// the source, or empty. `cause` is why it is not in the patch.
Placement describe_in_words(const Change& change, const UseFacts& facts, const std::string& name,
                            const std::string& cause);

}  // namespace readpath::programs
