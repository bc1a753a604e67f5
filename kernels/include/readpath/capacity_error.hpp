#pragma once

#include <stdexcept>

namespace readpath {

/// A table does not fit its path. The message gives the limit.
class CapacityError : public std::length_error {
 public:
  using std::length_error::length_error;
};

}  // namespace readpath
