#include "mangling.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

#include <cxxabi.h>

namespace readpath::ptx {

namespace {

constexpr std::string_view kCapturedArray = "_cudapy_cmem";

// The last of the names before the tags. A kernel with many arguments is too long to demangle.
std::string numba_function(std::string_view mangled) {
  std::string_view name = mangled;
  std::string_view rest = mangled.substr(std::string_view("_ZN").size());
  for (std::size_t size = 0;; size = 0) {
    rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), size).ptr -
                       rest.data());
    if (size == 0 || size > rest.size()) return std::string(name);
    name = rest.substr(0, size);
    rest.remove_prefix(size);
  }
}

}  // namespace

// Numba tags each name with its options, encoded: _ZN8__main__4toneB2v1B96cw51cXTLSUwv1sCUt9W...
bool is_numbas(std::string_view mangled) {
  const std::size_t tag = mangled.find("cw51c");
  return tag != mangled.npos && mangled.starts_with("_ZN") &&
         mangled.rfind('B', tag) != mangled.npos;
}

bool is_captured_array(std::string_view symbol) { return symbol.starts_with(kCapturedArray); }

std::string_view mention_in(std::string_view symbol) {
  constexpr int kFields = 4;  // the linker may add more, to tell symbols apart
  if (!is_captured_array(symbol)) return {};
  symbol.remove_prefix(kCapturedArray.size());
  if (!symbol.starts_with('$')) return {};
  std::size_t end = 0;
  for (int i = 0; i < kFields && end != symbol.npos; ++i) end = symbol.find('$', end + 1);
  return end == symbol.npos ? std::string_view() : symbol.substr(1, end - 1);
}

std::string demangle(std::string_view name) {
  if (const std::string_view mention = mention_in(name); !mention.empty()) {
    return std::string(mention.substr(0, mention.find('$')));
  }
  if (is_captured_array(name)) return "a captured array";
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
  if (is_numbas(mangled)) return numba_function(mangled);
  std::string name = demangle(mangled);
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(kAnonymous)) != std::string::npos;) {
    name.erase(at, kAnonymous.size());
  }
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
