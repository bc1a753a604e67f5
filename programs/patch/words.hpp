// A change whose place is hidden, as steps for a person. This needs no parser.
#pragma once

#include "programs/patch/facts.hpp"

namespace readpath::programs {

/// What the parser has checked, in such source as there is.
enum class Seen {
  nothing,
  macros,      // none changes the code that the steps add
  every_fill,  // and no kernel can write to a symbol through a pointer
};

/// `described` if the steps are right for every kernel, else `withheld`. `name` is the table's in
/// the source, or empty. `cause` is why it is not in the patch.
Placement describe_in_words(const Change& change, const UseFacts& facts, const std::string& name,
                            const std::string& cause, Seen seen);

}  // namespace readpath::programs
