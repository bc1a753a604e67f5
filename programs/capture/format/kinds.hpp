// Enumerations that files hold by name. No such name may ever change.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// Inside a struct: declares `enum Kind`, and keeps its names.
#define READPATH_KINDS(...)  \
  enum Kind { __VA_ARGS__ }; \
  static constexpr std::string_view kKindNames = #__VA_ARGS__

/// Beside that struct: lets its Kind stand in nlohmann's JSON.
#define READPATH_KIND_JSON(Owner)                                                     \
  template <class Json>                                                               \
  void to_json(Json& json, const Owner::Kind& kind) {                                 \
    json = ::readpath::kind_names(Owner::kKindNames).at(kind);                        \
  }                                                                                   \
  template <class Json>                                                               \
  void from_json(const Json& json, Owner::Kind& kind) {                               \
    kind = static_cast<Owner::Kind>(                                                  \
        ::readpath::kind_named(Owner::kKindNames, json.template get<std::string>())); \
  }

namespace readpath {

inline std::vector<std::string> kind_names(std::string_view list) {
  std::vector<std::string> names(1);
  for (const char letter : list) {
    if (letter == ',') names.emplace_back();
    if (letter != ',' && letter != ' ') names.back() += letter;
  }
  return names;
}

/// Throws std::runtime_error.
inline std::size_t kind_named(std::string_view list, const std::string& name) {
  const std::vector<std::string> names = kind_names(list);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return i;
  }
  throw std::runtime_error("it holds '" + name.substr(0, 40) +
                           "', which this version does not know");
}

}  // namespace readpath
