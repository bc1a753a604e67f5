// With -lineinfo, a cubin holds the PTX that it was made from, for debuggers to show.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace readpath::ptx {

/// The section's name. That of a relocatable unit goes on with a number.
inline constexpr std::string_view kDebugPtxSection = ".nv_debug_ptx_txt";

/// Each such module in what `cuobjdump -elf` printed, with its source lines and its options of
/// ptxas. Throws InputError, as "name:line: cause".
std::vector<std::string> debug_ptx_in(std::string_view dump, const std::string& name);

}  // namespace readpath::ptx
