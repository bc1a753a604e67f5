// The code that the program has loaded, and which of it a launch runs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include <cuda.h>

namespace readpath::capture {

/// A fat binary, a cubin or PTX, as it was handed to the driver.
class Image {
 public:
  /// `preserved`: the program has promised to keep `code` as long as it is loaded.
  Image(const void* code, bool preserved);
  explicit Image(const char* file);
  Image(const Image&) = delete;

  std::uint64_t id();
  /// The file that holds it; empty if it was made while the program ran.
  const std::filesystem::path& holder() const { return holder_; }
  /// When that file was written, in seconds since 1970; 0 if there is none.
  std::int64_t built_at() const { return built_at_; }
  std::string_view bytes() {
    id();
    return bytes_;
  }

 private:
  std::string copy_;
  std::string_view bytes_;
  const void* const* units_ = nullptr;  // that -rdc linked it from, which have the PTX
  std::uint64_t id_ = 0;
  std::filesystem::path holder_;
  std::int64_t built_at_ = 0;
};

struct LaunchedCode {
  CUfunction function = nullptr;
  CUmodule module = nullptr;
  std::string name;
  std::shared_ptr<Image> image;  // null if its loading was not seen
};

class Images {
 public:
  /// `owner` is a CUmodule or a CUlibrary.
  void add(void* owner, std::shared_ptr<Image> image) {
    libraries_.erase(static_cast<CUmodule>(owner));  // a destroyed context leaves its modules here
    images_[owner] = std::move(image);
  }
  void add_module_of(CUlibrary library, CUmodule module) { libraries_[module] = library; }
  void add_function_of(CUkernel kernel, CUfunction function);
  void remove(const void* owner);

  /// `handle` may also be a CUkernel.
  LaunchedCode find(CUfunction handle);

 private:
  std::map<const void*, std::shared_ptr<Image>> images_;
  std::map<CUmodule, const void*> libraries_;
};

}  // namespace readpath::capture
