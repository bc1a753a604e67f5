#include "private_folder.hpp"

#include <cerrno>
#include <cstdlib>

#include <fmt/format.h>

#include <readpath/model/errors.hpp>

namespace readpath {

namespace fs = std::filesystem;

namespace {

fs::path make_unique_folder(const fs::path& parent, const std::string& prefix,
                            std::error_code& error) {
  std::string name = parent / (prefix + "XXXXXX");
  if (mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
  return name;
}

}  // namespace

PrivateFolder::PrivateFolder(const fs::path& parent, const std::string& prefix) {
  std::error_code error;
  path_ = make_unique_folder(fs::absolute(parent), prefix, error);
  if (error) throw fs::filesystem_error("cannot make a folder", parent, error);
}

PrivateFolder::PrivateFolder(const std::optional<std::string>& chosen) {
  std::error_code error;
  if (!chosen) {
    const char* variable = std::getenv("TMPDIR");
    const fs::path parent = fs::absolute(variable != nullptr && *variable != 0 ? variable : "/tmp");
    path_ = make_unique_folder(parent, "readpath-", error);
    if (error) {
      throw InputError(fmt::format("cannot make a folder in {}: {}; set TMPDIR", parent.string(),
                                   error.message()));
    }
    return;
  }
  path_ = fs::absolute(*chosen, error);
  if (!error) existed_ = !fs::create_directories(path_, error);
  if (!error && !fs::is_empty(path_, error) && !error) {
    throw InputError(fmt::format("--keep {}: it is not empty; name a new folder", *chosen));
  }
  if (!error) fs::permissions(path_, fs::perms::owner_all, error);
  if (error) throw InputError(fmt::format("--keep {}: {}", *chosen, error.message()));
}

PrivateFolder::~PrivateFolder() {
  if (kept_) return;
  std::error_code nothing_to_do;
  if (!existed_) {
    fs::remove_all(path_, nothing_to_do);
    return;
  }
  for (fs::directory_iterator entry(path_, nothing_to_do), end; entry != end;
       entry.increment(nothing_to_do)) {
    fs::remove_all(entry->path(), nothing_to_do);
  }
}

}  // namespace readpath
