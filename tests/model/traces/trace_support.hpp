#pragma once

#include <readpath/model/trace_file.hpp>

#include "model/support.hpp"
#include "tests/model/traces/parse_trace.hpp"

namespace readpath {

using Indices = std::vector<std::uint32_t>;

inline std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

inline std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                       const std::string& fortran = "False") {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

inline Indices indices_of(const std::string& bytes, const TraceOptions& options = {}) {
  const TraceFile file = parse_trace(bytes, "t", options);
  Indices indices;
  for (const WarpIndices& warp : file.trace)
    indices.insert(indices.end(), warp.begin(), warp.end());
  indices.resize(static_cast<std::size_t>(file.indices));
  return indices;
}

inline testing::AssertionResult trace_refused(const std::string& bytes, std::string_view cause,
                                              const TraceOptions& options = {}) {
  return refuses([&] { parse_trace(bytes, "t", options); }, cause);
}

}  // namespace readpath
