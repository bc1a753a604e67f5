// Calls to CUPTI inside the user's program.
#pragma once

#include <cupti.h>

#include "system/cupti_library.hpp"

/// Throws UnavailableError if CUPTI cannot be loaded.
#define READPATH_INJECTED_CUPTI(name, ...) \
  ::readpath::cupti_library().function<decltype(name)>(#name)(__VA_ARGS__)
