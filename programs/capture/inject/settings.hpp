#pragma once

#include <cstdlib>
#include <string>

#include "programs/capture/format/messages.hpp"

namespace readpath::capture {

struct Settings {
  std::string socket, folder;
  bool wants_launches = false;
};

/// Read once, and never destroyed: the program may change its environment, and launch as it exits.
inline const Settings& settings() {
  const auto read = [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
  };
  static const auto* const all =
      new Settings{read(kSocketVariable), read(kFolderVariable), *read(kLaunchesVariable) != '\0'};
  return *all;
}

}  // namespace readpath::capture
