// The errors that end a command, each with its exit code.
#pragma once

#include <stdexcept>

namespace readpath {

inline constexpr int kExitDone = 0;
inline constexpr int kExitFinding = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitUnavailable = 3;

/// Bad input or usage. The message names the file or option, and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// No usable GPU, or something else that the command needs is missing.
class UnavailableError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace readpath
