#pragma once

#include <string>

#include <readpath/model/case_id.hpp>

namespace readpath {

inline constexpr const char* kNvtxDomain = "readpath";

/// A case's NVTX range: its name with no character that ncu, nsys or a shell gives a meaning to.
std::string range_name(const CaseId& id);

}  // namespace readpath
