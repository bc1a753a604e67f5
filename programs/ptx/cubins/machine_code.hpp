// Which kinds of load ptxas chose, from the cubins in a binary.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace readpath::ptx {

inline constexpr int kFirstKnownEncoding = 75, kLastKnownEncoding = 121;  // sm_75 to sm_121

/// Counts of instructions.
struct MachineLoads {
  int uniform_constant = 0;  // ULDC or LDCU, at an index in a register
  int lane_constant = 0;     // LDC, at an index in a register
  int indexed_local = 0;     // LDL, other than at a fixed place in the stack frame
  int local_stores = 0;      // STL
  int generic = 0;           // LD, which may read any memory

  MachineLoads& operator+=(const MachineLoads& other);
};

/// By function, each with those that ptxas put into its section. Functions of one name add up.
/// Empty if the cubins for `architecture`, such as "sm_90", cannot be had or their encoding is not
/// known.
std::map<std::string, MachineLoads> count_machine_loads(const std::filesystem::path& file,
                                                        const std::string& architecture);

}  // namespace readpath::ptx
