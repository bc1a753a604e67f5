#pragma once

#include <exception>
#include <new>

namespace readpath {

/// An error's message, in words for the user.
inline const char* describe(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "the host ran out of memory"
                                                                : error.what();
}

}  // namespace readpath
