// The options of ptxas that change a kernel's speed, or whether it can start. PTX has no place for
// them, so they travel in a comment at its end.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace readpath::ptx {

struct PtxasOptions {
  int most_registers = 0;    // 0 for no limit
  std::optional<int> level;  // of optimization, if it is lowered
  bool skips_l1 = false;     // in plain global loads

  bool operator==(const PtxasOptions&) const = default;
};

/// From a command line of ptxas. Other options are passed over.
PtxasOptions read_ptxas_options(std::string_view words);

/// A line, or nothing for the defaults.
std::string comment_for(const PtxasOptions& options);

/// Of PTX that may end in that comment.
PtxasOptions ptxas_options_of(std::string_view ptx);

}  // namespace readpath::ptx
