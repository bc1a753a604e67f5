#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include <readpath/model/errors.hpp>

namespace readpath {

inline void require(bool holds) {
  if (!holds) std::abort();
}

/// Any input may be refused with an InputError. Every other way out is a finding.
template <class Parse>
int fuzz(const std::uint8_t* data, std::size_t size, const Parse& parse) {
  try {
    parse(std::string_view(reinterpret_cast<const char*>(data), size));
  } catch (const InputError& error) {
    require(*error.what() != '\0');
  }
  return 0;
}

}  // namespace readpath
