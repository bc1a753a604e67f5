// One table, and the way that a kernel reads it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <readpath/model/case_id.hpp>
#include <readpath/model/vocabulary.hpp>

namespace readpath {

/// The index that each lane gives to one warp-wide read.
using WarpIndices = std::array<std::uint32_t, kWarpSize>;

/// Warp-wide reads in order. A partial last warp repeats its last index, which costs no pass.
using Trace = std::vector<WarpIndices>;

inline constexpr int kDefaultBlock = 1024;
inline constexpr double kDefaultSkew = 1.0;

struct Access {
  Element element;
  std::int64_t entries = 0;
  Pattern pattern = Pattern::uniform;
  int distinct = 1;            // divergent: addresses per warp
  std::int64_t stride = 1;     // divergent: elements between them
  double skew = kDefaultSkew;  // zipf: entry i is read in proportion to (i + 1)^-skew
  std::shared_ptr<const Trace> trace;
  int block = kDefaultBlock;  // threads
  int stream_bits = 0;        // read from DRAM by each thread beside each lookup

  std::int64_t bytes() const { return entries * static_cast<std::int64_t>(element.bytes); }
};

/// Why no kernel can read a table like this, or nothing.
std::optional<std::string> why_impossible(const Access& access);

/// To and from the keys of a case name, which does not hold the trace.
Params params_of(const Access& access);
Access access_of(const CaseId& id);

}  // namespace readpath
