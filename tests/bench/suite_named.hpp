#pragma once

#include <stdexcept>

#include <readpath/bench/suites.hpp>

namespace readpath {

inline Suite suite_named(const std::string& name) {
  for (const std::vector<Suite>& suites : {built_in_suites(), optional_suites()}) {
    for (const Suite& suite : suites) {
      if (suite.name == name) return suite;
    }
  }
  throw std::out_of_range("no suite is called " + name);
}

}  // namespace readpath
