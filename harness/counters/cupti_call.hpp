// Checked calls into CUPTI, which is loaded on first use.
#pragma once

#include <optional>
#include <string>

#include <cupti_result.h>

#include "system/shared_library.hpp"

namespace readpath {

const SharedLibrary& cupti_with_counters();

/// What the user can do about an error, if that is known.
std::optional<std::string> cure_for(CUptiResult result, bool is_root);

/// Throws UnavailableError, with the cure where one is known.
void check_cupti(CUptiResult result, const char* call);

}  // namespace readpath

#define READPATH_CUPTI_FUNCTION(name) \
  ::readpath::cupti_with_counters().function<decltype(name)>(#name)

#define READPATH_CUPTI_UNCHECKED(name, parameters) READPATH_CUPTI_FUNCTION(name)(&(parameters))

#define READPATH_CUPTI(name, parameters) \
  ::readpath::check_cupti(READPATH_CUPTI_UNCHECKED(name, parameters), #name)
