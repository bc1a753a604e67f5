// One request and its reply over a Unix socket. Each takes a new connection, so a program may fork,
// or close every descriptor, between two of them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "system/descriptor.hpp"

namespace readpath::capture {

/// Nothing if nobody listens any more.
std::optional<std::string> request(const std::string& socket_file, std::string_view text);

class Listener {
 public:
  /// Throws std::system_error.
  explicit Listener(const std::string& socket_file);

  /// Answers one request, and returns false if none came within the time.
  bool serve(int milliseconds, const std::function<std::string(std::string_view)>& reply) const;

 private:
  Descriptor socket_;
};

}  // namespace readpath::capture
