// Finds and loads CUPTI, for the counters and inside a user's program. Whoever includes this
// defines READPATH_CUPTI_FILE and READPATH_CUPTI_SONAME.
#pragma once

#include <cstdlib>

#include "shared_library.hpp"

namespace readpath {

/// Throws UnavailableError.
inline const SharedLibrary& cupti_library() {
  static const SharedLibrary library = [] {
    const char* folder = std::getenv("READPATH_CUPTI_DIR");
    const std::string chosen = folder != nullptr && *folder != '\0'
                                   ? std::string(folder) + "/" READPATH_CUPTI_SONAME
                                   : READPATH_CUPTI_FILE;
    // A process has room for one, and a user's program may have brought its own.
    const bool is_loaded = dlopen(READPATH_CUPTI_SONAME, RTLD_NOW | RTLD_NOLOAD) != nullptr;
    return SharedLibrary{is_loaded ? READPATH_CUPTI_SONAME : chosen.c_str(), READPATH_CUPTI_FILE,
                         READPATH_CUPTI_SONAME};
  }();
  if (!library.is_loaded()) {
    throw UnavailableError(READPATH_CUPTI_SONAME
                           " cannot be loaded; add the folder that holds it to LD_LIBRARY_PATH");
  }
  return library;
}

}  // namespace readpath
