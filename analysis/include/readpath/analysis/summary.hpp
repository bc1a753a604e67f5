// A run as `run` and `show` print it.
#pragma once

#include <string>

#include <readpath/model/result.hpp>

namespace readpath {

/// `compact` shows the telling rows of each large suite, and all of a small run.
enum class Detail { compact, all };

/// Tables of path against pattern, winners and ties marked. Failures are always listed.
std::string summary_text(const Run& run, Detail detail = Detail::compact);

/// Every case with its rank, every group with its winners, and what the sweeps show.
std::string summary_json(const Run& run, const std::string& file, bool recorded);

}  // namespace readpath
