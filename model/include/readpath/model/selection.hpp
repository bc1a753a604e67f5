// Which cases a command is about.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <readpath/model/case_id.hpp>

namespace readpath {

/// A case must pass every selector that is given, and any one value of each.
struct Selection {
  std::vector<std::string> suites;
  std::vector<std::string> paths;
  std::vector<std::string> patterns;
  std::vector<std::string> filters;  // regular expressions, searched for in the name
  std::vector<std::string> names;
};

/// Throws InputError for an unknown suite, path or pattern, or an invalid filter.
std::function<bool(const CaseId&)> make_selector(const Selection& selection,
                                                 const std::vector<std::string>& known_suites);

}  // namespace readpath
