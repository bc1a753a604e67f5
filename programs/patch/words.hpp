// A change whose place is hidden, as steps for a person. This needs no parser.
#pragma once

#include "programs/patch/facts.hpp"

namespace readpath::programs {

/// `described` if the steps are right for every kernel, else `withheld`. `name` is the table's in
/// the source, or empty. `cause` is why it is not in the patch. `fills_known` if the source shows
/// that only the host's copies write to a symbol.
Placement describe_in_words(const Change& change, const UseFacts& facts, const std::string& name,
                            const std::string& cause, bool fills_known);

}  // namespace readpath::programs
