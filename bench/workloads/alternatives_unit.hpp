#pragma once

namespace readpath {

/// One alternative, with a __constant__ array of its own type in a translation unit of its own.
struct OwnUnit {
  void (*kernel)(const float* points, float* out);
  const void* symbol;
};

template <int Kind>
OwnUnit own_unit();

}  // namespace readpath
