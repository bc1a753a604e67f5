#pragma once

#include <readpath/model/trace_file.hpp>

#include "fuzz.hpp"
#include "tests/model/traces/parse_trace.hpp"

namespace readpath {

inline void check_trace(std::string_view bytes, const TraceOptions& options) {
  const TraceFile file = parse_trace(bytes, "trace", options);
  require(file.indices > 0 && file.indices <= static_cast<std::int64_t>(bytes.size()));
  require(!file.trace.empty());
  require(options.idle || static_cast<std::int64_t>(file.trace.size()) * kWarpSize >= file.indices);
  require(options.entries == 0 || file.largest_index < options.entries);
  for (const WarpIndices& warp : file.trace) {
    for (const std::uint32_t index : warp) require(index <= file.largest_index);
  }
}

}  // namespace readpath
