// The names of kernels and symbols, as the source has them.
#pragma once

#include <string>
#include <string_view>

namespace readpath::ptx {

/// A name that is not mangled stays.
std::string demangle(std::string_view name);

/// A kernel's name without its result, its parameters and anonymous namespaces: "ns::f<float>".
std::string short_name(std::string_view mangled);

}  // namespace readpath::ptx
