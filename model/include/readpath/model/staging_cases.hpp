// What the cases that time staging alone have in common with their readers.
#pragma once

#include <readpath/model/case_id.hpp>

namespace readpath {

/// Of the table, by each SM.
namespace key {
inline constexpr Key<std::int64_t> kCopies{"copies"};
}

/// The `via` of their control.
inline constexpr const char* kStagingLimit = "limit";

/// In CaseResult::details: what one SM staged in a cycle.
inline constexpr const char* kBytesPerCycle = "bytes_per_cycle";

}  // namespace readpath
