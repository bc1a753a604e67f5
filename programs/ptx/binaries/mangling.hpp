// The names of kernels and symbols, as the source has them.
#pragma once

#include <string>
#include <string_view>

namespace readpath::ptx {

/// A name that is not mangled stays.
std::string demangle(std::string_view name);

/// A kernel's name without its result, its parameters and anonymous namespaces: "ns::f<float>".
std::string short_name(std::string_view mangled);

/// Whether Numba made this name of a kernel.
bool is_numbas(std::string_view mangled);

/// Whether the symbol holds a NumPy array that a Numba kernel captures.
bool is_captured_array(std::string_view symbol);

/// "STEPS$14$2498017710$same" for such a symbol that python/startup/ has named; else empty. It is
/// the same in all kernels that run that line.
std::string_view mention_in(std::string_view symbol);

}  // namespace readpath::ptx
