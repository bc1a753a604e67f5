// Makes a kernel tell which pages of memory it needs, when most of them are not there.
#pragma once

#include "programs/ptx/tables/tables.hpp"

namespace readpath::ptx {

inline constexpr int kLog2PageBytes = 21;
inline constexpr std::uint64_t kPages = std::uint64_t{1} << (48 - kLog2PageBytes);
inline constexpr std::uint64_t kStandInBytes = std::uint64_t{4} << kLog2PageBytes;

enum PageState : std::uint8_t { kPagePresent, kPageAbsent, kPageWanted };

/// Device addresses, which become part of the code.
struct ScoutBuffers {
  std::uint64_t pages = 0;  // kPages of PageState
  std::uint64_t zeros = 0;  // kStandInBytes each: what reads of an absent page get,
  std::uint64_t waste = 0;  // and where writes to one go
};

/// The result holds this kernel alone. If it wants no page, it has computed what the kernel does.
std::string scout_code(const Module& module, const Kernel& kernel, const ScoutBuffers& buffers);

}  // namespace readpath::ptx
