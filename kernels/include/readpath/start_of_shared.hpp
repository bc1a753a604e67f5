// Keeps two tables of one launch from being staged over each other.
#pragma once

#include <stdexcept>

namespace readpath::detail {

/// As a default argument it lives until the statement ends, so all of a launch's are alive at once.
class StartOfShared {
 public:
  StartOfShared() = default;
  StartOfShared(const StartOfShared&) = delete;
  StartOfShared& operator=(const StartOfShared&) = delete;
  ~StartOfShared() {
    if (is_holder_) holder() = nullptr;
  }

  void claim_for(const void* table) {
    if (holder() == table) return;
    if (holder() != nullptr) {
      throw std::logic_error(
          "two tables would be staged at the start of shared memory: place them with lay_out(), "
          "or call argument(0) if they are not read together");
    }
    holder() = table;
    is_holder_ = true;
  }

 private:
  static const void*& holder() {
    thread_local const void* table = nullptr;
    return table;
  }

  bool is_holder_ = false;
};

}  // namespace readpath::detail
