#include "mangling.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

#include <cxxabi.h>

namespace readpath::ptx {

std::string demangle(std::string_view name) {
  // With -rdc, a static name follows __nv_static_N_, N characters that tell its unit, and a _.
  constexpr std::string_view kStatic = "__nv_static_";
  if (name.starts_with(kStatic)) {
    std::size_t unit = 0;
    const char* end = name.data() + name.size();
    const char* mark = std::from_chars(name.data() + kStatic.size(), end, unit).ptr;
    const std::string_view rest(mark, end);
    if (unit < rest.size() && unit + 2 < rest.size() && rest[unit + 1] == '_')
      name = rest.substr(unit + 2);
  }
  std::string mangled(name);
  if (!name.starts_with("_Z")) return mangled;  // or `f` would become `float`
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (!plain) return mangled;
  // nvcc puts what is private to a unit in a namespace that the source does not have.
  std::string text = plain.get();
  for (std::size_t at = 0; (at = text.find("_INTERNAL_", at)) != std::string::npos;) {
    const std::size_t end = text.find_first_of(":<>(), ", at);
    if (end == std::string::npos || text.compare(end, 2, "::") != 0) break;
    text.erase(at, end + 2 - at);
  }
  return text;
}

std::string short_name(std::string_view mangled) {
  std::string name = demangle(mangled);
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(kAnonymous)) != std::string::npos;) {
    name.erase(at, kAnonymous.size());
  }
  // Numba keeps its options in such tags.
  for (std::size_t at = 0; (at = name.find("[abi:")) != std::string::npos;) {
    name.erase(at, std::min(name.find(']', at), name.size()) + 1 - at);
  }
  if (name.starts_with("void ")) name.erase(0, 5);
  int depth = 0;
  for (std::size_t at = name.size(); name.ends_with(')') && at-- > 0;) {
    depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
    if (depth == 0) return name.substr(0, at);
  }
  return name;
}

}  // namespace readpath::ptx
