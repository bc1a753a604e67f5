#pragma once

#include <sstream>

#include <readpath/model/trace_file.hpp>

namespace readpath {

inline TraceFile parse_trace(std::string_view bytes, std::string_view name,
                             const TraceOptions& options) {
  std::istringstream stream{std::string(bytes)};
  return read_trace(stream, name, options);
}

}  // namespace readpath
