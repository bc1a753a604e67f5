#pragma once

#include <string>
#include <string_view>

namespace readpath {

/// `text` as valid UTF-8 on one line, with nothing that a terminal would act on.
std::string printable(std::string_view text);

}  // namespace readpath
