// What a case is called: suite/path/pattern/key:value/...
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace readpath {

using ParamValue = std::variant<std::int64_t, double, std::string>;
using Params = std::vector<std::pair<std::string, ParamValue>>;  // in the order of the name

std::string to_text(const ParamValue& value);

/// The key that tells apart several ways of using one path. Like the path, it varies in a group.
inline constexpr std::string_view kViaKey = "via";

struct CaseId {
  std::string suite;
  std::string path;
  std::string pattern;
  Params params;

  std::string name() const;
  /// The name with `*` for the path and without `via`: the same for all cases of a group.
  std::string group_name() const;
  /// What tells this case from the others of its group: "constant", or "constant via host".
  std::string contender() const;

  /// A key at its default is left out of the name, so readers supply the default.
  const ParamValue* find(std::string_view key) const;
  std::int64_t integer(std::string_view key, std::int64_t fallback = 0) const;
  double number(std::string_view key, double fallback = 0) const;
  std::string text(std::string_view key, std::string_view fallback = "") const;
};

/// The inverse of CaseId::name. Throws InputError.
CaseId parse_case_name(std::string_view name);

}  // namespace readpath
