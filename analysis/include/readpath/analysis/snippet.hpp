#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <readpath/model/vocabulary.hpp>

namespace readpath {

/// CUDA source that reads a table through `path`: a type Lut, a kernel, and launch().
/// `element_name` is any that parse_element takes.
std::string snippet(Path path, std::string_view element_name, std::int64_t entries, int block);

}  // namespace readpath
