// A folder for the user's data, which only they can open.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace readpath {

class PrivateFolder {
 public:
  /// `chosen` must be new or empty; without it, a temporary one is made. Throws InputError.
  explicit PrivateFolder(const std::optional<std::string>& chosen = std::nullopt);
  /// A new one in `parent`, whose name starts with `prefix`. Throws filesystem_error.
  PrivateFolder(const std::filesystem::path& parent, const std::string& prefix);
  PrivateFolder(const PrivateFolder&) = delete;
  /// Removes what it made, unless that was kept.
  ~PrivateFolder();

  const std::filesystem::path& path() const { return path_; }
  void keep() { kept_ = true; }

 private:
  std::filesystem::path path_;
  bool existed_ = false;
  bool kept_ = false;
};

}  // namespace readpath
