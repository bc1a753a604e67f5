#include <cerrno>
#include <charconv>
#include <cstdio>
#include <optional>
#include <random>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <readpath/model/errors.hpp>
#include <readpath/model/output_file.hpp>

#include "system/descriptor.hpp"

namespace readpath {
namespace {

namespace fs = std::filesystem;

int checked(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

void write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = static_cast<int>(::write(file.get(), bytes.data(), bytes.size()));
    if (written < 0 && errno == EINTR) continue;
    bytes.remove_prefix(static_cast<std::size_t>(checked(written)));
  }
}

// Beside the target, since a rename is atomic only within one file system.
class Draft {
 public:
  explicit Draft(const fs::path& target)
      : path_(target.parent_path() / fmt::format(".readpath-{:08x}.tmp", std::random_device()())),
        file_(checked(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666))) {}
  ~Draft() { ::unlink(path_.c_str()); }

  void write(std::string_view contents) const { write_all(file_, contents); }

  void replace(const fs::path& target) const {
    if (struct stat old{}; ::stat(target.c_str(), &old) == 0) {
      ::fchmod(file_.get(), old.st_mode & 0777);
    }
    if (::fsync(file_.get()) < 0 && errno != EINVAL) checked(-1);
    checked(::rename(path_.c_str(), target.c_str()));
    // The file is in place by now, and not every file system can sync a folder.
    const int folder = ::open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) ::fsync(Descriptor(folder).get());
  }

 private:
  fs::path path_;
  Descriptor file_;
};

struct Destination {
  fs::path path;
  std::optional<int> descriptor;  // for /dev/stdout and the like, whatever it is redirected to
  bool stream = false;
};

Destination resolve(const fs::path& file) {
  if (file.empty()) throw InputError("the name of the output file is empty");
  constexpr int kMaxLinks = 40;
  fs::path path = fs::absolute(file);
  for (int links = 0; links < kMaxLinks; ++links) {
    if (std::error_code absent; fs::equivalent(path.parent_path(), "/proc/self/fd", absent)) {
      const std::string name = path.filename().string();
      int number = -1;
      std::from_chars(name.data(), name.data() + name.size(), number);
      return {path, number, true};
    }
    if (!fs::is_symlink(path)) return {path, std::nullopt, fs::is_other(path)};
    path = path.parent_path() / fs::read_symlink(path);
  }
  throw std::system_error(ELOOP, std::generic_category());
}

void prepare_to_replace(const fs::path& target) {
  if (!target.has_filename() || fs::is_directory(target)) {
    throw InputError(fmt::format("cannot write {}: it is a folder; name a file", target.string()));
  }
  fs::create_directories(target.parent_path());
  if (fs::exists(target)) checked(::access(target.c_str(), W_OK));
}

template <class Action>
auto with_destination(const fs::path& file, const Action& action) {
  try {
    return action(resolve(file));
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot write {}: {}", file.string(), error.code().message()));
  }
}

}  // namespace

void write_atomically(const fs::path& file, std::string_view contents) {
  with_destination(file, [contents](const Destination& to) {
    if (to.stream) {
      std::fflush(nullptr);
      const Descriptor stream(checked(
          to.descriptor ? ::dup(*to.descriptor) : ::open(to.path.c_str(), O_WRONLY | O_CLOEXEC)));
      write_all(stream, contents);
      return;
    }
    prepare_to_replace(to.path);
    const Draft draft(to.path);
    draft.write(contents);
    draft.replace(to.path);
  });
}

void require_writable(const fs::path& file) {
  with_destination(file, [](const Destination& to) {
    if (to.descriptor) {
      const bool read_only = (checked(::fcntl(*to.descriptor, F_GETFL)) & O_ACCMODE) == O_RDONLY;
      if (read_only) throw std::system_error(EBADF, std::generic_category());
    } else if (to.stream) {
      checked(::access(to.path.c_str(), W_OK));  // opening a pipe would wait for its reader
    } else {
      prepare_to_replace(to.path);
      Draft(to.path).write("\n");  // a full disk still takes an empty file
    }
  });
}

bool is_stream(const fs::path& file) {
  return with_destination(file, [](const Destination& to) { return to.stream; });
}

bool is_standard_output(const fs::path& file) {
  return with_destination(file,
                          [](const Destination& to) { return to.descriptor == STDOUT_FILENO; });
}

}  // namespace readpath
