#pragma once

#include <string>

#include <readpath/model/vocabulary.hpp>

namespace readpath {

struct Question;

/// CUDA source that reads a table through `path`, in the shape of the question's pattern and
/// launch: a type Lut, a kernel, and launch().
std::string snippet(Path path, const Question& question);

/// And without readpath's library: a kernel, upload() and launch().
std::string plain_snippet(Path path, const Question& question, const Gpu& gpu);

}  // namespace readpath
