#pragma once

#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <readpath/model/result.hpp>

/// Nothing is written as null.
template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  template <class AnyJson>
  static void to_json(AnyJson& json, const std::optional<Value>& value) {
    json = value ? AnyJson(*value) : AnyJson();
  }
  template <class AnyJson>
  static void from_json(const AnyJson& json, std::optional<Value>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.template get<Value>());
  }
};

namespace readpath {

using Json = nlohmann::ordered_json;

/// Lets a `Type` stand in Json, as an object of these members under their own names.
#define READPATH_JSON(Type, ...)                                             \
  inline void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__)) \
  }

READPATH_JSON(Estimate, median, low, high)

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <class Item, class Convert>
Json array_of(const std::vector<Item>& items, Convert convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

inline Json machine_json(const RunContext& context) {
  return {{"gpu", context.gpu.name},   {"uuid", context.gpu.uuid},
          {"driver", context.driver},  {"toolkit", context.toolkit},
          {"date", context.host.date}, {"complete", context.complete}};
}

/// ASCII only, so that a terminal acts on none of it.
inline std::string dumped(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace readpath
